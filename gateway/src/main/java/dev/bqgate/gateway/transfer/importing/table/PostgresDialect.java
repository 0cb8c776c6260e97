package dev.bqgate.gateway.transfer.importing.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.transfer.importing.cell.ColumnKind;
import dev.bqgate.gateway.transfer.importing.cell.CopySink;
import dev.bqgate.gateway.transfer.importing.cell.RowSink;
import dev.bqgate.gateway.transfer.importing.cell.TargetColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.postgresql.PGConnection;

/** PostgreSQL, where a whole run is one transaction and rows travel by binary COPY. */
final class PostgresDialect extends Dialect {

  PostgresDialect(Connection connection) throws SQLException {
    super(connection);
  }

  @Override
  int nameLength(String name) {
    return name.getBytes(UTF_8).length;
  }

  @Override
  boolean hasTransactionalDdl() {
    return true;
  }

  @Override
  String typeFor(SqlType type, boolean indexed) {
    return switch (type.kind()) {
      case INT64 -> "bigint";
      case FLOAT64 -> "double precision";
      case BOOL -> "boolean";
      case NUMERIC, BIGNUMERIC ->
          "numeric(%s, %s)"
              .formatted(((SqlType.Scalar) type).precision(), ((SqlType.Scalar) type).scale());
      case STRING, GEOGRAPHY, RANGE -> "text";
      case BYTES -> "bytea";
      case DATE -> "date";
      case TIME -> "time(6)";
      case DATETIME -> "timestamp(6)";
      case TIMESTAMP -> "timestamptz(6)";
      case INTERVAL -> "interval";
      // jsonb would reorder a record's fields, and cannot hold every string.
      case JSON, ARRAY, STRUCT -> "json";
    };
  }

  // Binary COPY needs the exact type, and JDBC's code is the same for money as for a double.
  @Override
  ColumnKind kindOf(int jdbcType, String typeName) {
    return switch (typeName) {
      case "timestamptz" -> ColumnKind.TIMESTAMP_WITH_ZONE;
      case "json" -> ColumnKind.JSON;
      case "jsonb" -> ColumnKind.JSONB;
      case "uuid" -> ColumnKind.UUID;
      case "interval" -> ColumnKind.INTERVAL;
      case "citext" -> ColumnKind.TEXT;
      case "money", "bit", "timetz", "oid", "name", "char" -> ColumnKind.UNKNOWN;
      default -> super.kindOf(jdbcType, typeName);
    };
  }

  @Override
  boolean hasPostgresText() {
    return true;
  }

  @Override
  void claim(String table) throws SQLException {
    String sql = "SELECT pg_try_advisory_xact_lock(hashtextextended(?, 0))::text";
    if (!select(sql, "bqgate import " + table).equals("true")) {
      throw SqlState.IN_USE.error("Another gateway is importing into it. Try again later.");
    }
  }

  @Override
  String version(String schema, String name) throws SQLException {
    return select("SELECT ?::regclass::oid::text", quote(schema) + "." + quote(name));
  }

  private String select(String sql, String parameter) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, parameter);
      try (ResultSet result = statement.executeQuery()) {
        result.next();
        return result.getString(1);
      }
    }
  }

  @Override
  RowSink openSink(String table, List<TargetColumn> columns, Cancellation cancellation)
      throws SQLException {
    String copy = "COPY %s (%s) FROM STDIN (FORMAT binary)".formatted(table, list(columns));
    return new CopySink(connection.unwrap(PGConnection.class), copy, columns.size(), cancellation);
  }

  @Override
  boolean hasTemporaryTables() {
    return true;
  }

  @Override
  String createStage(String stage, String target, List<TargetColumn> columns, String rowNumber) {
    return "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT %s, 0::bigint AS %s FROM %s WITH NO DATA"
        .formatted(stage, list(columns), rowNumber, target);
  }

  @Override
  String sortKey(String expression, TargetColumn column) {
    return column.kind() == ColumnKind.TEXT ? expression + "::text COLLATE \"C\"" : expression;
  }

  @Override
  String updateFrom(
      String target, String stage, List<TargetColumn> columns, BinaryOperator<String> match) {
    // Rewriting an unchanged row would leave a dead one. As text, json can be compared too.
    UnaryOperator<String> values =
        row ->
            columns.stream()
                .map(c -> row + "." + quote(c.name()))
                .collect(joining(", ", "ROW(", ")::text"));
    return "UPDATE %s t SET %s FROM %s s WHERE %s AND %s <> %s"
        .formatted(
            target,
            assignments(columns, name -> "s." + name),
            stage,
            match.apply("t", "s"),
            values.apply("t"),
            values.apply("s"));
  }

  @Override
  boolean joinsWithoutIndexes() {
    return true;
  }
}
