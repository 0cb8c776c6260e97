package dev.bqgate.dialect.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The families of BigQuery types, under their GoogleSQL names. */
public enum TypeKind {
  INT64(Long.class),
  FLOAT64(Double.class),
  BOOL(Boolean.class),
  NUMERIC(BigDecimal.class),
  BIGNUMERIC(BigDecimal.class),
  STRING(String.class),
  BYTES(byte[].class),
  DATE(LocalDate.class),
  TIME(LocalTime.class),
  DATETIME(LocalDateTime.class),
  TIMESTAMP(Instant.class),
  JSON(String.class),
  GEOGRAPHY(String.class),
  INTERVAL(Interval.class),
  RANGE(RangeValue.class),
  ARRAY(List.class),
  /** Its value lists the fields in order. */
  STRUCT(List.class);

  private final Class<?> valueClass;

  TypeKind(Class<?> valueClass) {
    this.valueClass = valueClass;
  }

  /** The class that holds a value of this kind exactly, in every module. */
  public Class<?> valueClass() {
    return valueClass;
  }

  /** The name that table schemas use in the REST API. */
  public String restName() {
    return switch (this) {
      case INT64 -> "INTEGER";
      case FLOAT64 -> "FLOAT";
      case BOOL -> "BOOLEAN";
      case STRUCT -> "RECORD";
      default -> name();
    };
  }

  public boolean isOrderable() {
    return this != ARRAY && this != STRUCT && this != JSON && this != GEOGRAPHY;
  }

  /** Finds a kind by its GoogleSQL name, an alias or its REST name, in any letter case. */
  public static Optional<TypeKind> named(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return switch (upper) {
      case "INTEGER", "INT", "SMALLINT", "BIGINT", "TINYINT", "BYTEINT" -> Optional.of(INT64);
      case "FLOAT" -> Optional.of(FLOAT64);
      case "BOOLEAN" -> Optional.of(BOOL);
      case "DECIMAL" -> Optional.of(NUMERIC);
      case "BIGDECIMAL" -> Optional.of(BIGNUMERIC);
      case "RECORD" -> Optional.of(STRUCT);
      default -> {
        for (TypeKind kind : values()) {
          if (kind.name().equals(upper)) {
            yield Optional.of(kind);
          }
        }
        yield Optional.empty();
      }
    };
  }
}
