package dev.bqgate.sandbox.format.destination;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.format.CsvSyntax;
import dev.bqgate.sandbox.format.TextFiles;
import dev.bqgate.sandbox.format.TextValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** CSV, where NULL is an empty field and the empty string is a quoted one. */
record CsvDestination(List<Field> fields, JsonNode extract) implements DestinationFormat {
  CsvDestination {
    for (Field field : fields) {
      if (field.type() instanceof SqlType.Array || field.type() instanceof SqlType.Struct) {
        throw ApiException.invalid(
            "Operation cannot be performed on a nested schema. Field: " + field.name());
      }
    }
  }

  @Override
  public void write(Iterator<? extends List<?>> rows, Path file) throws IOException {
    try (CsvWriter out =
        CsvWriter.builder()
            .fieldSeparator(CsvSyntax.of(extract).delimiter())
            .commentCharacter(CsvSyntax.NO_COMMENT)
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(TextFiles.create(file, extract.path("compression").asText().equals("GZIP")))) {
      if (extract.path("printHeader").asBoolean(true)) {
        out.writeRecord(fields.stream().map(Field::name).toList());
      }
      while (rows.hasNext()) {
        List<?> row = rows.next();
        String[] texts = new String[fields.size()];
        for (int i = 0; i < texts.length; i++) {
          Object value = row.get(i);
          if (value != null) {
            texts[i] = TextValues.format(fields.get(i).type(), value);
          }
        }
        out.writeRecord(texts);
      }
    }
  }
}
