package dev.bqgate.driver.jdbc.result;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import dev.bqgate.driver.jdbc.type.TypedValue;
import java.util.List;

/** An array or a struct. Its text is JSON, and as a parameter it keeps its exact type. */
public abstract sealed class NestedValue permits BqgateArray, BqgateStruct {
  final List<?> parts;
  final TypeMapping mapping;
  private final SqlType type;

  NestedValue(SqlType type, List<?> parts, TypeMapping mapping) {
    this.type = type;
    this.parts = parts;
    this.mapping = mapping;
  }

  public final TypedValue typed() {
    return new TypedValue(type, parts);
  }

  @Override
  public final String toString() {
    return typed().text();
  }
}
