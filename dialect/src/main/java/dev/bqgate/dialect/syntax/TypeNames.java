package dev.bqgate.dialect.syntax;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;

/** Writes types into GoogleSQL. */
public final class TypeNames {
  private TypeNames() {}

  /** The type as a cast or a literal takes it: without sizes, NOT NULL or descriptions. */
  public static String of(SqlType type) {
    return declared(type.unsized());
  }

  /** The type with its sizes, and with NOT NULL and descriptions on the fields inside it. */
  public static String declared(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return "ARRAY<" + declared(array.element()) + ">";
    }
    if (type instanceof SqlType.Struct struct) {
      return struct.fields().stream().map(TypeNames::column).collect(joining(", ", "STRUCT<", ">"));
    }
    return type.toString();
  }

  /** A column definition for CREATE TABLE or ADD COLUMN. */
  public static String column(Field field) {
    String description = field.description();
    return (field.name().isEmpty() ? "" : Identifiers.quoteIfNeeded(field.name()) + " ")
        + declared(field.type())
        + (field.required() ? " NOT NULL" : "")
        + (description == null
            ? ""
            : " OPTIONS (description = " + Literals.string(description) + ")");
  }
}
