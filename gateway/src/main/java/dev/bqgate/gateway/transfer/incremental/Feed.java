package dev.bqgate.gateway.transfer.incremental;

import com.google.common.base.Ascii;
import java.util.Map;
import java.util.Optional;

/**
 * What a watermark's position is a position in. An empty text or map matches any other.
 *
 * @param source the table or query, with its filter and parameters
 * @param sourceVersions for each table read, a mark that changes when it is created anew
 * @param targetVersion the same for the target
 */
public record Feed(String source, Map<String, String> sourceVersions, String targetVersion) {
  static final Feed ANY = new Feed("", Map.of(), "");

  public Feed withTargetVersion(String version) {
    return new Feed(source, sourceVersions, version);
  }

  /** How the present feed differs from this earlier one, if it does. */
  Optional<String> changeIn(Feed present) {
    if (!source.isEmpty() && !source.equals(present.source)) {
      return Optional.of(
          "it was made from another source or filter: " + Ascii.truncate(source, 300, "…"));
    }
    for (Map.Entry<String, String> table : present.sourceVersions.entrySet()) {
      if (!sourceVersions.getOrDefault(table.getKey(), table.getValue()).equals(table.getValue())) {
        return Optional.of("the source " + table.getKey() + " has been created anew");
      }
    }
    if (!targetVersion.isEmpty() && !targetVersion.equals(present.targetVersion)) {
      return Optional.of("the target has been replaced or created anew");
    }
    return Optional.empty();
  }
}
