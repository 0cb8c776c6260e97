package dev.bqgate.dialect.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of a table or a result, or a field of a struct. */
public record Field(String name, SqlType type, boolean required, @Nullable String description) {
  /** A nullable field without a description. */
  public static Field of(String name, SqlType type) {
    return new Field(name, type, false, null);
  }

  /** The position of the first field of that name, ignoring case as BigQuery does, or -1. */
  public static int indexOf(List<Field> fields, String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name.equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }
}
