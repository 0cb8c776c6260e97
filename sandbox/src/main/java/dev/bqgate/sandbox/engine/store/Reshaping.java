package dev.bqgate.sandbox.engine.store;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL that moves values to another schema whose fields match by name. */
final class Reshaping {
  private Reshaping() {}

  static List<String> byName(List<Field> source, List<String> values, List<Field> target) {
    List<String> reshaped = new ArrayList<>();
    for (Field field : target) {
      int index = Field.indexOf(source, field.name());
      Object absent = field.type().kind() == TypeKind.ARRAY ? List.of() : null;
      reshaped.add(
          index < 0
              ? Encoding.literal(field.type(), absent)
              : reshape(values.get(index), source.get(index).type(), field.type()));
    }
    return reshaped;
  }

  private static String reshape(String value, SqlType from, SqlType to) {
    if (from.unsized().equals(to.unsized())) {
      return value;
    }
    if (from.kind() != to.kind() || !Encoding.isNested(from)) {
      return "CAST(error(%s) AS %s)"
          .formatted(
              Encoding.quote("Cannot read a field of type " + from + " as " + to),
              Encoding.typeName(to));
    }
    if (from instanceof SqlType.Array source && to instanceof SqlType.Array target) {
      return "list_transform(%s, lambda e: %s)"
          .formatted(value, reshape("e", source.element(), target.element()));
    }
    List<Field> fields = ((SqlType.Struct) from).fields();
    List<String> values =
        IntStream.range(0, fields.size()).mapToObj(i -> Encoding.field(value, i)).toList();
    return "CASE WHEN %s IS NOT NULL THEN %s END"
        .formatted(value, Encoding.struct(byName(fields, values, ((SqlType.Struct) to).fields())));
  }
}
