package dev.bqgate.gateway.transfer.incremental;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.SqlState;
import java.sql.SQLException;
import java.util.List;

/** Finds the columns that a call names. */
public final class Columns {
  private Columns() {}

  /** The field of that name in any letter case, or an error that blames the argument. */
  public static Field named(List<Field> fields, String name, String argument) throws SQLException {
    int index = Field.indexOf(fields, name);
    if (index < 0) {
      throw SqlState.COLUMN_NOT_FOUND.error(
          "%s names %s, which is not among the columns read: %s."
              .formatted(argument, name, fields.stream().map(Field::name).collect(joining(", "))));
    }
    return fields.get(index);
  }
}
