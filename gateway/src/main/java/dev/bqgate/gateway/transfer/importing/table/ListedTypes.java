package dev.bqgate.gateway.transfer.importing.table;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.SqlState;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks column types for a database that we know only by the types that its driver lists. */
final class ListedTypes {
  private static final int INDEXED_LENGTH = 255;

  private record Listed(String name, int jdbcType, long precision, boolean takesSize) {}

  private final List<Listed> listed = new ArrayList<>();

  ListedTypes(DatabaseMetaData metadata) throws SQLException {
    try (ResultSet types = metadata.getTypeInfo()) {
      while (types.next()) {
        String parameters = types.getString("CREATE_PARAMS");
        listed.add(
            new Listed(
                types.getString("TYPE_NAME"),
                types.getInt("DATA_TYPE"),
                types.getLong("PRECISION"),
                parameters != null && !parameters.isBlank()));
      }
    }
  }

  String typeFor(SqlType type, boolean indexed) throws SQLException {
    Optional<String> fitting =
        switch (type.kind()) {
          case INT64 -> first(Types.BIGINT).map(Listed::name).or(() -> decimal(19, 0));
          case FLOAT64 -> first(Types.DOUBLE, Types.FLOAT).map(Listed::name);
          case BOOL -> first(Types.BOOLEAN, Types.BIT, Types.SMALLINT).map(Listed::name);
          case NUMERIC, BIGNUMERIC ->
              decimal(((SqlType.Scalar) type).precision(), ((SqlType.Scalar) type).scale());
          case BYTES -> widest(indexed, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);
          case DATE -> first(Types.DATE).map(Listed::name);
          case TIME -> withMicros(Types.TIME);
          case DATETIME -> withMicros(Types.TIMESTAMP);
          case TIMESTAMP ->
              withMicros(Types.TIMESTAMP_WITH_TIMEZONE).or(() -> withMicros(Types.TIMESTAMP));
          default -> Optional.empty();
        };
    return fitting
        .or(() -> widest(indexed, Types.NVARCHAR, Types.LONGNVARCHAR))
        .or(() -> widest(indexed, Types.VARCHAR, Types.LONGVARCHAR))
        .orElseThrow(
            () ->
                SqlState.NOT_SUPPORTED.error(
                    "The database lists no type for " + type + ". Create the table yourself."));
  }

  /** Drivers list the closest match for a JDBC type first. */
  private Optional<Listed> first(int... jdbcTypes) {
    return Arrays.stream(jdbcTypes)
        .boxed()
        .flatMap(jdbcType -> listed.stream().filter(type -> type.jdbcType() == jdbcType))
        .findFirst();
  }

  /** Nothing if it has too few digits, so that the values are kept as text instead. */
  private Optional<String> decimal(int precision, int scale) {
    return first(Types.DECIMAL, Types.NUMERIC)
        .filter(type -> type.precision() >= precision)
        .map(type -> type.name() + "(" + precision + ", " + scale + ")");
  }

  private Optional<String> withMicros(int jdbcType) {
    return first(jdbcType).map(type -> type.name().replaceFirst("^\\w+", "$0(6)"));
  }

  /** The first JDBC type is the one that can be indexed. */
  private Optional<String> widest(boolean indexed, int... jdbcTypes) {
    Stream<Listed> candidates =
        indexed
            ? first(jdbcTypes).stream()
            : Arrays.stream(jdbcTypes).mapToObj(this::first).flatMap(Optional::stream);
    long most = indexed ? INDEXED_LENGTH : Integer.MAX_VALUE;
    return candidates
        .reduce((best, next) -> next.precision() > best.precision() ? next : best)
        .map(t -> t.takesSize() ? t.name() + "(" + Math.min(most, t.precision()) + ")" : t.name());
  }
}
