package dev.bqgate.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.Column;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Aligned columns for people. The first rows decide the widths, and no cell is ever cut. */
final class TableWriter implements BatchWriter {
  private static final int ROWS_MEASURED = 1000;
  private static final int MAX_PADDED_WIDTH = 100;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
  private static final Set<TypeKind> NUMBERS =
      EnumSet.of(TypeKind.INT64, TypeKind.FLOAT64, TypeKind.NUMERIC, TypeKind.BIGNUMERIC);

  private final Writer out;
  private final List<Field> fields;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private boolean started;

  TableWriter(OutputStream out, List<Field> fields) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    this.fields = fields;
    this.widths = new int[fields.size()];
    held.add(fields.stream().map(field -> visible(field.name())).toList());
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.rowCount(); row++) {
      List<String> cells = new ArrayList<>(widths.length);
      for (Column column : batch.columns()) {
        cells.add(visible(Objects.toString(column.text(row), "NULL")));
      }
      if (started) {
        writeRow(cells);
      } else {
        held.add(cells);
        if (held.size() > ROWS_MEASURED) {
          start();
        }
      }
    }
  }

  @Override
  public void finish() throws IOException {
    if (!started) {
      start();
    }
    writeRule();
    out.flush();
  }

  private void start() throws IOException {
    started = true;
    for (List<String> cells : held) {
      Arrays.setAll(
          widths, i -> Math.max(widths[i], Math.min(width(cells.get(i)), MAX_PADDED_WIDTH)));
    }
    writeRule();
    writeRow(held.get(0));
    writeRule();
    for (List<String> cells : held.subList(1, held.size())) {
      writeRow(cells);
    }
    held.clear();
  }

  private void writeRow(List<String> cells) throws IOException {
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      boolean right = NUMBERS.contains(fields.get(i).type().kind());
      out.append("| ")
          .append(right ? padding : "")
          .append(cells.get(i))
          .append(right ? "" : padding)
          .append(' ');
    }
    out.write("|\n");
  }

  private void writeRule() throws IOException {
    out.write(
        IntStream.of(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(joining("+", "+", "+\n")));
  }

  /** Spells out control characters, which a terminal would obey. */
  private static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                switch (control.group()) {
                  case "\n" -> "\\\\n";
                  case "\t" -> "\\\\t";
                  default -> "\\\\x%02x".formatted((int) control.group().charAt(0));
                });
  }

  private static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }
}
