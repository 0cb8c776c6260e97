package dev.bqgate.gateway.server.avatica;

import dev.bqgate.dialect.type.Micros;
import dev.bqgate.driver.backend.SqlState;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Describes a prepared statement's parameters to a client, and binds the values that it sends. */
record Parameters(List<AvaticaParameter> descriptions) {

  static Parameters of(ParameterMetaData parameters) throws SQLException {
    List<AvaticaParameter> all = new ArrayList<>();
    for (int i = 1; i <= parameters.getParameterCount(); i++) {
      all.add(
          new AvaticaParameter(
              parameters.isSigned(i),
              parameters.getPrecision(i),
              parameters.getScale(i),
              parameters.getParameterType(i),
              parameters.getParameterTypeName(i),
              parameters.getParameterClassName(i),
              "?" + i));
    }
    return new Parameters(all);
  }

  /** For a statement that only running can check, such as a script that makes its own tables. */
  static Parameters untyped(int count) {
    List<AvaticaParameter> all = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      all.add(new AvaticaParameter(false, 0, 0, Types.OTHER, "", Object.class.getName(), "?" + i));
    }
    return new Parameters(all);
  }

  void bind(PreparedStatement statement, @Nullable List<TypedValue> values) throws SQLException {
    statement.clearParameters();
    for (int i = 0; values != null && i < values.size(); i++) {
      TypedValue value = values.get(i);
      if (value != null) {
        boolean wallClock =
            i < descriptions.size() && descriptions.get(i).typeName.contains("DATETIME");
        try {
          statement.setObject(
              i + 1, toJava(value.type, value.componentType, value.value, wallClock));
        } catch (ClassCastException | IllegalArgumentException | DateTimeException e) {
          throw SqlState.WRONG_PARAMETERS.error(
              "Parameter %d is not a valid %s.".formatted(i + 1, value.type), e);
        }
      }
    }
  }

  /** Avatica has one timestamp type; {@code wallClock} says that DATETIME is meant. */
  private static @Nullable Object toJava(
      @Nullable Rep type, @Nullable Rep elementType, @Nullable Object value, boolean wallClock) {
    if (value instanceof TypedValue typed) {
      return toJava(typed.type, typed.componentType, typed.value, wallClock);
    }
    if (value == null || type == null) {
      return value;
    }
    return switch (type) {
      case BYTE_STRING -> Base64.getDecoder().decode((String) value);
      case JAVA_SQL_DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
      case JAVA_SQL_TIME -> Micros.toTime(((Number) value).longValue() * 1000);
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> {
        Instant instant = Instant.ofEpochMilli(((Number) value).longValue());
        yield wallClock ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
      }
      case ARRAY ->
          ((List<?>) value)
              .stream().map(item -> toJava(elementType, null, item, wallClock)).toList();
      case CHARACTER, PRIMITIVE_CHAR -> value.toString();
      default -> value;
    };
  }
}
