package dev.bqgate.gateway.transfer.loading;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restates BigQuery's messages about a spool in terms of the user's own files and lines. */
record SpoolErrors(Spool spool) {
  /** CSV errors give a line, and JSON errors a byte offset. */
  private static final Pattern WHERE =
      Pattern.compile(
          ";? ?line_number: (\\d{1,18})(?: byte_offset_to_start_of_line: \\d+)?| in row starting at position (\\d{1,18})");

  private static final String PREAMBLE = "Error while reading data, error message: ";

  String restate(String messages) {
    return messages.lines().map(this::restateOne).collect(joining("\n"));
  }

  private String restateOne(String message) {
    String reason = WHERE.matcher(message).replaceFirst("").replace(PREAMBLE, "");
    return origin(message).map(place -> place + ": " + reason).orElse(reason);
  }

  Optional<Place> origin(String message) {
    Matcher where = WHERE.matcher(message);
    try {
      return where.find()
          ? spool.origin(
              where.group(1) != null
                  ? Long.parseLong(where.group(1))
                  : spool.lineAt(Long.parseLong(where.group(2))))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
