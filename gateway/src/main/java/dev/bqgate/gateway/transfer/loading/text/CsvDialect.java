package dev.bqgate.gateway.transfer.loading.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file separates its fields, as its first row shows.
 *
 * @param spaced whether a space follows every delimiter
 * @param linesBefore how many lines were consumed above the first row
 */
record CsvDialect(char delimiter, boolean spaced, long linesBefore) {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int MAX_PEEK = 1 << 20;

  /** Moves the reader to the header or, with no header, the first row. */
  static CsvDialect read(BufferedReader reader, TextOptions options, List<String> columns)
      throws IOException {
    Long skip = options.skipLeadingRows();
    Character delimiter = options.delimiter();
    long lines = 0;
    String first = peek(reader, options.quote());
    while (first != null) {
      if (lines == 0 && first.matches("sep=.")) {
        delimiter = delimiter == null ? first.charAt(4) : delimiter;
      } else if (!first.isBlank() && (skip == null || lines + 1 >= skip)) {
        break;
      }
      reader.readLine();
      lines++;
      first = peek(reader, options.quote());
    }
    String row = first == null ? "" : first;
    char found = delimiter == null ? delimiter(row, columns) : delimiter;
    int count = count(row, String.valueOf(found));
    return new CsvDialect(found, count > 0 && count == count(row, found + " "), lines);
  }

  /** The next row, with each quoted section left out, or null at the end. Consumes nothing. */
  private static @Nullable String peek(BufferedReader reader, @Nullable Character quote)
      throws IOException {
    reader.mark(MAX_PEEK + 1);
    StringBuilder row = new StringBuilder();
    boolean quoted = false;
    int read = 0;
    for (int c; read < MAX_PEEK && (c = reader.read()) >= 0; ) {
      read++;
      if (quote != null && c == quote && (quoted || opensField(row, quote))) {
        quoted = !quoted;
        row.append((char) c);
      } else if (!quoted && (c == '\n' || c == '\r')) {
        break;
      } else if (!quoted) {
        row.append((char) c);
      }
    }
    reader.reset();
    return read == 0 ? null : row.toString();
  }

  /** A quote inside a word, as in {@code 5" nail}, opens nothing. */
  private static boolean opensField(StringBuilder row, char quote) {
    char last = row.isEmpty() ? quote : row.charAt(row.length() - 1);
    return !Character.isLetterOrDigit(last);
  }

  private static char delimiter(String row, List<String> columns) throws IOException {
    List<Character> present = DELIMITERS.stream().filter(c -> row.indexOf(c) >= 0).toList();
    if (present.isEmpty()) {
      return ',';
    }
    List<Character> naming = present.stream().filter(c -> namesColumn(row, c, columns)).toList();
    List<Character> fitting =
        present.stream().filter(c -> count(row, c.toString()) + 1 == columns.size()).toList();
    if (naming.size() == 1) {
      return naming.get(0);
    } else if (columns.size() == 1) {
      return ',';
    } else if (fitting.size() == 1) {
      return fitting.get(0);
    } else if (present.size() == 1) {
      return present.get(0);
    }
    throw new IOException(
        "the first row holds both '%s' and '%s', so either may separate its fields. Set field_delimiter"
            .formatted(present.get(0), present.get(1)));
  }

  private static boolean namesColumn(String row, char delimiter, List<String> columns) {
    return Pattern.compile(String.valueOf(delimiter), Pattern.LITERAL)
        .splitAsStream(row)
        .anyMatch(cell -> CsvLayout.indexOf(columns, cell.strip()) >= 0);
  }

  private static int count(String row, String part) {
    return (row.length() - row.replace(part, "").length()) / part.length();
  }
}
