package dev.bqgate.gateway.transfer.importing.table;

import dev.bqgate.gateway.attach.AttachedDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table of an attached database, found by the rules that targets are.
 *
 * @param quoted its name for SQL
 * @param shown the one spelling of its name that users see
 * @param version a mark that changes when it is dropped and created again; empty if there is none
 */
public record FoundTable(
    @Nullable String catalog,
    @Nullable String schema,
    String table,
    String quoted,
    TargetName shown,
    String version) {

  public static Optional<FoundTable> find(
      AttachedDatabase database, Connection connection, TargetName name) throws SQLException {
    Dialect dialect = Dialect.of(database.kind(), connection);
    Namespace namespace = new Namespace(dialect, name.schema());
    Optional<String> found = namespace.findTable(name.table());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    String table = found.get();
    return Optional.of(
        new FoundTable(
            namespace.catalog(),
            namespace.schema(),
            table,
            namespace.qualify(table),
            new TargetName(database.name(), namespace.shownName(), table),
            dialect.version(namespace.name(), table)));
  }
}
