package dev.bqgate.dialect.legacy.model;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a table or subquery under their legacy names, and where GoogleSQL finds each.
 *
 * @param hidden whether the rows also hold columns or fields that legacy SQL does not see
 */
public record Shape(List<Leaf> leaves, Coverage coverage, boolean hidden) {
  /** How far the leaves are all that a star would select. */
  public enum Coverage {
    COMPLETE,
    /** The schema is inferred, and the rows hold other columns too. */
    OPEN,
    /** The schema is inferred, and other columns were lost when a star had to be spelled out. */
    PARTIAL
  }

  /**
   * A field that is not a record.
   *
   * @param written the name with the qualifier that a subquery wrote, which also finds the field
   * @param path the way to it from the element of its repetition, or from the row if it has none
   */
  public record Leaf(
      String name, String written, Type type, @Nullable Repetition repetition, List<String> path) {
    /** The column of the row that holds this field. */
    public String column() {
      return repetition == null ? path.get(0) : repetition.column();
    }
  }

  /** An array, whose path starts as a leaf's does. */
  public record Repetition(String name, @Nullable Repetition parent, List<String> path) {
    String column() {
      return parent == null ? path.get(0) : parent.column();
    }
  }

  public static Shape of(List<Field> fields) {
    return new Shape(leaves(fields, (name, type) -> Type.of(type)), Coverage.COMPLETE, false);
  }

  /** The leaves of a schema, with the types that a function of the name and declared type gives. */
  public static List<Leaf> leaves(List<Field> fields, BiFunction<String, SqlType, Type> types) {
    List<Leaf> leaves = new ArrayList<>();
    fields.forEach(
        field -> collect(field.name(), field.type(), null, List.of(field.name()), types, leaves));
    return leaves;
  }

  private static void collect(
      String name,
      SqlType type,
      @Nullable Repetition repetition,
      List<String> path,
      BiFunction<String, SqlType, Type> types,
      List<Leaf> leaves) {
    if (type instanceof SqlType.Array array) {
      collect(
          name, array.element(), new Repetition(name, repetition, path), List.of(), types, leaves);
    } else if (type instanceof SqlType.Struct struct) {
      for (Field field : struct.fields()) {
        collect(
            name + "." + field.name(),
            field.type(),
            repetition,
            Sql.concat(path, List.of(field.name())),
            types,
            leaves);
      }
    } else {
      leaves.add(new Leaf(name, name, types.apply(name, type), repetition, path));
    }
  }

  /** Whether each field is a column of the row, under its legacy name. */
  public boolean isFlat() {
    return leaves.stream()
        .allMatch(leaf -> leaf.repetition() == null && leaf.path().equals(List.of(leaf.name())));
  }
}
