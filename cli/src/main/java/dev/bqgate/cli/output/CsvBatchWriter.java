package dev.bqgate.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty field, and the empty string is two quotes. */
final class CsvBatchWriter implements BatchWriter {
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final CsvWriter csv;
  private final boolean raw;

  CsvBatchWriter(OutputStream out, List<Field> fields, boolean raw) {
    this.raw = raw;
    csv =
        CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.EMPTY)
            .lineDelimiter(LineDelimiter.LF)
            .build(new OutputStreamWriter(out, UTF_8));
    csv.writeRecord(fields.stream().map(field -> asText(field.name())).toList());
  }

  @Override
  public void write(Batch batch) {
    Column[] columns = batch.columns().toArray(Column[]::new);
    @Nullable String[] cells = new String[columns.length];
    for (int row = 0; row < batch.rowCount(); row++) {
      for (int i = 0; i < columns.length; i++) {
        String text = columns[i].text(row);
        TypeKind kind = columns[i].kind();
        cells[i] =
            text != null && (kind == TypeKind.STRING || kind == TypeKind.BYTES)
                ? asText(text)
                : text;
      }
      csv.writeRecord(cells);
    }
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
  }

  private String asText(String text) {
    return raw || text.isEmpty() || FORMULA_STARTS.indexOf(text.charAt(0)) < 0 ? text : "'" + text;
  }
}
