package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.type.SqlType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The type of a legacy value. The constants compare by identity. Each column of an inferred schema
 * has an unknown type of its own, which collects what the query's uses suggest.
 */
public final class Type {
  /** In rising order of how far a use that suggests the kind is to be believed. */
  public enum Kind {
    UNKNOWN,
    /** The literal NULL. */
    NULL,
    /** A type that legacy SQL can only pass through, such as DATE or NUMERIC. */
    OTHER,
    STRING,
    BYTES,
    /** INTEGER or FLOAT, where no schema says which. */
    NUMBER,
    FLOAT,
    INTEGER,
    BOOLEAN,
    TIMESTAMP
  }

  public static final Type NULL = new Type(Kind.NULL, SqlType.BOOL);
  public static final Type STRING = new Type(Kind.STRING, SqlType.STRING);
  public static final Type BYTES = new Type(Kind.BYTES, SqlType.BYTES);
  public static final Type NUMBER = new Type(Kind.NUMBER, SqlType.FLOAT64);
  public static final Type FLOAT = new Type(Kind.FLOAT, SqlType.FLOAT64);
  public static final Type INTEGER = new Type(Kind.INTEGER, SqlType.INT64);
  public static final Type BOOLEAN = new Type(Kind.BOOLEAN, SqlType.BOOL);
  public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, SqlType.TIMESTAMP);

  private static final Map<SqlType, Type> BY_SQL_TYPE = new ConcurrentHashMap<>();

  static {
    Stream.of(STRING, BYTES, FLOAT, INTEGER, BOOLEAN, TIMESTAMP)
        .forEach(type -> BY_SQL_TYPE.put(type.sql, type));
  }

  private final Kind kind;
  private final SqlType sql;
  private Type suggested = this;
  private @Nullable Type ifAlsoANumber;

  private Type(Kind kind, SqlType sql) {
    this.kind = kind;
    this.sql = sql;
  }

  /** The type of a leaf of a schema. */
  public static Type of(SqlType type) {
    return BY_SQL_TYPE.computeIfAbsent(type.unsized(), other -> new Type(Kind.OTHER, other));
  }

  public static Type unknown() {
    return new Type(Kind.UNKNOWN, SqlType.STRING);
  }

  public Kind kind() {
    return kind;
  }

  public SqlType sql() {
    return sql;
  }

  public boolean isUnknown() {
    return kind == Kind.UNKNOWN;
  }

  public boolean isNumber() {
    return kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.NUMBER;
  }

  /** Records that the query uses a value of this type as one of another, if this is unknown. */
  public void suggest(Type use) {
    if (isUnknown()
        && use.kind.compareTo(Kind.OTHER) > 0
        && use.kind.compareTo(suggested.kind) > 0) {
      suggested = use;
    }
  }

  /**
   * Records a comparison with a string constant that is no number. Were the value taken for a
   * number, that comparison would never hold.
   *
   * @param type what the value must be if the query also computes with it
   */
  public void ruleOutNumber(Type type) {
    if (isUnknown()) {
      ifAlsoANumber = type;
    }
  }

  /** The best suggestion so far, or this type if there was none. */
  public Type suggested() {
    return suggested.isNumber() && ifAlsoANumber != null ? ifAlsoANumber : suggested;
  }

  @Override
  public String toString() {
    return kind == Kind.OTHER ? sql.toString() : kind.name();
  }
}
