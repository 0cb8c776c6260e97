package dev.bqgate.gateway.transfer.loading.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The records of one text file. The caller owns the stream. */
public abstract sealed class TextRecords permits CsvRecords, JsonRecords {
  /** The longest record, in characters. It keeps a file with no line ends from filling the heap. */
  static final int MAX_RECORD = 16 << 20;

  final BufferedReader reader;
  private final Charset encoding;
  private boolean started;
  private long lastLine = 1;

  TextRecords(InputStream in, Charset encoding) {
    this.reader = new BufferedReader(new InputStreamReader(in, encoding.newDecoder()), 1 << 16);
    this.encoding = encoding;
  }

  /** The columns that each row has, known once the first is read; none if rows name their own. */
  public abstract List<String> columns();

  /** Whether the file began with a header, known once the first record is read. */
  public abstract boolean hasHeader();

  /** Returns the next record, or null at the end. Waits for no input beyond that record. */
  public final @Nullable TextRecord next() throws IOException {
    try {
      if (!started) {
        started = true;
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
          reader.reset();
        }
      }
      TextRecord record = read();
      if (record != null) {
        lastLine = record.line();
      }
      return record;
    } catch (UncheckedIOException e) {
      throw explained(Objects.requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw explained(e);
    }
  }

  abstract @Nullable TextRecord read() throws IOException;

  private IOException explained(IOException failure) {
    if (failure instanceof CharacterCodingException) {
      return new IOException(
          ("at or after line %d there are bytes that are not %s. Set encoding to the file's own,"
                  + " such as windows-1252 or UTF-16")
              .formatted(lastLine, encoding.name()),
          failure);
    }
    return failure;
  }

  static String excerpt(String text) {
    return text.length() <= 80 ? text : text.substring(0, 80) + "…";
  }
}
