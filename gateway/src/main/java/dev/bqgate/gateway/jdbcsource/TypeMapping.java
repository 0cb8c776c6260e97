package dev.bqgate.gateway.jdbcsource;

import dev.bqgate.dialect.type.Interval;
import dev.bqgate.dialect.type.Micros;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGInterval;

/** The BigQuery type for a JDBC type, and how to read its values. */
record TypeMapping(SqlType type, Reader reader) {
  private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;
  private static final int SQL_SERVER_DATETIMEOFFSET = -155;
  private static final Pattern RANGE =
      Pattern.compile("(?:\\(|\\[\"?([^,\"]+)\"?),\"?([^,\"]+)?\"?\\)");
  private static final TypeMapping TEXT = new TypeMapping(SqlType.STRING, ResultSet::getString);

  /** Reads a value, or throws an {@link IllegalArgumentException} if BigQuery cannot hold it. */
  interface Reader {
    @Nullable Object read(ResultSet rows, int column) throws SQLException;
  }

  /** Returns null for a type that BigQuery has no exact counterpart of. */
  static @Nullable TypeMapping of(JdbcType source) {
    // These report the JDBC code of a type that would lose something.
    return switch (source.name()) {
      case "money" -> source.code() == Types.DOUBLE ? null : byCode(source);
      case "uuid", "varbit" -> TEXT;
      case "timetz", "time with time zone" -> offsetTime();
      case "bit" -> source.precision() == 1 ? byCode(source) : TEXT;
      case "json", "jsonb" -> new TypeMapping(SqlType.JSON, ResultSet::getString);
      case "timestamptz" -> timestamp();
      case "decfloat" -> decimal(SqlType.BIGNUMERIC);
      case "bigint unsigned" -> decimal(SqlType.NUMERIC);
      case "daterange" -> range(SqlType.DATE);
      case "tsrange" -> range(SqlType.DATETIME);
      case "tstzrange" -> range(SqlType.TIMESTAMP);
      default ->
          source.name().startsWith("interval") && source.code() != Types.ARRAY
              ? new TypeMapping(SqlType.INTERVAL, (rows, i) -> interval(source.name(), rows, i))
              : byCode(source);
    };
  }

  private static @Nullable TypeMapping byCode(JdbcType source) {
    return switch (source.code()) {
      case Types.BIT, Types.BOOLEAN -> primitive(SqlType.BOOL, ResultSet::getBoolean);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
          primitive(SqlType.INT64, ResultSet::getLong);
      case Types.REAL -> primitive(SqlType.FLOAT64, (rows, i) -> (double) rows.getFloat(i));
      case Types.FLOAT, Types.DOUBLE -> primitive(SqlType.FLOAT64, ResultSet::getDouble);
      case Types.NUMERIC, Types.DECIMAL -> decimal(decimalType(source.precision(), source.scale()));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          new TypeMapping(SqlType.BYTES, ResultSet::getBytes);
      case Types.DATE -> object(SqlType.DATE, LocalDate.class, ValueLimits::date);
      case Types.TIME -> object(SqlType.TIME, LocalTime.class, ValueLimits::time);
      case Types.TIMESTAMP -> object(SqlType.DATETIME, LocalDateTime.class, ValueLimits::dateTime);
      case Types.TIMESTAMP_WITH_TIMEZONE, ORACLE_TIMESTAMP_WITH_ZONE, SQL_SERVER_DATETIMEOFFSET ->
          timestamp();
      case Types.TIME_WITH_TIMEZONE -> offsetTime();
      case Types.ARRAY -> array(of(source.element()));
      case Types.OTHER -> source.name().startsWith("row(") ? null : TEXT;
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB,
          Types.SQLXML,
          Types.ROWID,
          Types.NULL ->
          TEXT;
      default -> null;
    };
  }

  /** The narrowest type that holds the declared digits; the widest if none does, or none are. */
  private static SqlType.Scalar decimalType(int precision, int scale) {
    int whole = precision - scale;
    if (precision <= 0 || scale < 0 || whole < 0 || scale > 38 || whole > 38) {
      return SqlType.BIGNUMERIC;
    }
    TypeKind kind = scale <= 9 && whole <= 29 ? TypeKind.NUMERIC : TypeKind.BIGNUMERIC;
    boolean widest = (scale == 9 && whole == 29) || (scale == 38 && whole == 38);
    return widest ? SqlType.Scalar.of(kind) : new SqlType.Scalar(kind, precision, scale);
  }

  private static TypeMapping primitive(SqlType type, Reader reader) {
    return new TypeMapping(
        type,
        (rows, column) -> {
          Object value = reader.read(rows, column);
          return rows.wasNull() ? null : value;
        });
  }

  private static <T> TypeMapping object(SqlType type, Class<T> as, Function<T, Object> exact) {
    return new TypeMapping(
        type,
        (rows, column) -> {
          T value = rows.getObject(column, as);
          return value == null ? null : exact.apply(value);
        });
  }

  /** Text keeps the offset. PostgreSQL's getString loses it once a statement is prepared. */
  private static TypeMapping offsetTime() {
    return object(SqlType.STRING, OffsetTime.class, DateTimeFormatter.ISO_OFFSET_TIME::format);
  }

  private static TypeMapping timestamp() {
    return object(
        SqlType.TIMESTAMP, OffsetDateTime.class, time -> ValueLimits.timestamp(time.toInstant()));
  }

  private static TypeMapping decimal(SqlType.Scalar type) {
    return new TypeMapping(
        type,
        (rows, column) -> {
          BigDecimal value = rows.getBigDecimal(column);
          return value == null ? null : ValueLimits.decimal(type, value);
        });
  }

  private static @Nullable Interval interval(String name, ResultSet rows, int column)
      throws SQLException {
    Object value = rows.getObject(column);
    if (value == null) {
      return null;
    } else if (value instanceof PGInterval parts) {
      long seconds = parts.getHours() * 3600L + parts.getMinutes() * 60L + parts.getWholeSeconds();
      return new Interval(
          parts.getYears() * 12 + parts.getMonths(),
          parts.getDays(),
          seconds * Micros.PER_SECOND + parts.getMicroSeconds());
    } else if (name.contains("year") || name.contains("month")) {
      return new Interval(
          Math.toIntExact(rows.getObject(column, Period.class).toTotalMonths()), 0, 0);
    }
    Duration duration = rows.getObject(column, Duration.class);
    ValueLimits.requireMicros(duration.toNanosPart(), value);
    int days = name.contains("day") ? Math.toIntExact(duration.dividedBy(Duration.ofDays(1))) : 0;
    return new Interval(0, days, duration.minusDays(days).dividedBy(Duration.ofNanos(1000)));
  }

  private static TypeMapping range(SqlType.Scalar element) {
    return new TypeMapping(
        new SqlType.Range(element),
        (rows, column) -> {
          String text = rows.getString(column);
          if (text == null) {
            return null;
          }
          Matcher bounds = RANGE.matcher(text);
          if (!bounds.matches()) {
            throw new IllegalArgumentException(
                text + " is not a RANGE, which includes its start and excludes its end");
          }
          return new RangeValue(bound(element, bounds.group(1)), bound(element, bounds.group(2)));
        });
  }

  private static @Nullable Object bound(SqlType element, @Nullable String text) {
    return text == null ? null : ValueText.parse(element, text);
  }

  private static @Nullable TypeMapping array(@Nullable TypeMapping element) {
    return element == null
        ? null
        : new TypeMapping(
            new SqlType.Array(element.type()),
            (rows, column) -> {
              Array array = rows.getArray(column);
              return array == null ? null : element.elements(array);
            });
  }

  private List<@Nullable Object> elements(Array array) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet elements = array.getResultSet()) {
      if (elements.getMetaData().getColumnType(2) == Types.ARRAY) {
        throw new IllegalArgumentException("BigQuery has no arrays of arrays");
      }
      while (elements.next()) {
        values.add(reader.read(elements, 2));
      }
    }
    return values;
  }
}
