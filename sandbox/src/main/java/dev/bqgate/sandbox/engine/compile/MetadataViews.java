package dev.bqgate.sandbox.engine.compile;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;

import dev.bqgate.dialect.syntax.tree.ObjectName;
import dev.bqgate.sandbox.engine.store.Database;
import dev.bqgate.sandbox.engine.store.Rows;
import java.util.Optional;

/** The views of INFORMATION_SCHEMA, and {@code __TABLES__}. */
final class MetadataViews {
  private MetadataViews() {}

  static Optional<Rows> read(Environment environment, Database database, ObjectName path) {
    if (path.parts().stream()
        .anyMatch(
            part -> part.equalsIgnoreCase("INFORMATION_SCHEMA") || part.startsWith("__TABLES"))) {
      throw notImplemented("INFORMATION_SCHEMA");
    }
    return Optional.empty();
  }
}
