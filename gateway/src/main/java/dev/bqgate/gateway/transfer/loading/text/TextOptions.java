package dev.bqgate.gateway.transfer.loading.text;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a text file is read.
 *
 * @param delimiter null to take it from the file's first row
 * @param quote null if no character quotes
 * @param skipLeadingRows null to tell from the first row whether it is a header
 * @param header the names of the columns of a file that does not name them
 * @param nullMarker null if an empty, unquoted field is NULL
 */
public record TextOptions(
    Charset encoding,
    @Nullable Character delimiter,
    @Nullable Character quote,
    @Nullable Long skipLeadingRows,
    List<String> header,
    boolean matchByPosition,
    boolean allowJaggedRows,
    UnknownColumns unknownColumns,
    @Nullable String nullMarker) {

  /** What becomes of a column that the table does not have. */
  public enum UnknownColumns {
    FAIL,
    IGNORE,
    ADD
  }
}
