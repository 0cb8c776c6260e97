package dev.bqgate.sandbox.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.sandbox.fault.ApiException;
import java.util.regex.Pattern;

/** BigQuery's rules for labels. */
final class Labels {
  private static final int MAX_LABELS = 64;
  private static final Pattern KEY =
      Pattern.compile("[\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}\\p{N}_-]{0,62}");
  private static final Pattern VALUE = Pattern.compile("[\\p{Ll}\\p{Lo}\\p{N}_-]{0,63}");

  private Labels() {}

  static void check(JsonNode labels) {
    if (labels.size() > MAX_LABELS) {
      throw ApiException.invalid("A job may have at most " + MAX_LABELS + " labels.");
    }
    labels.forEachEntry(
        (key, value) -> {
          if (!KEY.matcher(key).matches()) {
            throw ApiException.invalid(
                "Label key \"" + key + "\" has invalid characters or length.");
          }
          if (!VALUE.matcher(value.asText("")).matches()) {
            throw ApiException.invalid(
                "Label value \"" + value.asText() + "\" has invalid characters or length.");
          }
        });
  }
}
