package dev.bqgate.driver.bigquery.job;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.QueryParameterType;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** Maps the types of query parameters to ours, and back. */
public final class ParameterTypes {
  private ParameterTypes() {}

  public static SqlType fromApi(QueryParameterType type) {
    TypeKind kind = Schemas.kind(type.getType());
    return switch (kind) {
      case ARRAY -> new SqlType.Array(fromApi(type.getArrayType()));
      case RANGE -> new SqlType.Range((SqlType.Scalar) fromApi(type.getRangeElementType()));
      case STRUCT ->
          new SqlType.Struct(
              type.getStructTypes().stream()
                  .map(
                      field ->
                          Field.of(
                              requireNonNullElse(field.getName(), ""), fromApi(field.getType())))
                  .toList());
      default -> SqlType.Scalar.of(kind);
    };
  }

  static QueryParameterType toApi(SqlType type) {
    QueryParameterType api = new QueryParameterType().setType(type.kind().name());
    if (type instanceof SqlType.Array array) {
      api.setArrayType(toApi(array.element()));
    } else if (type instanceof SqlType.Range range) {
      api.setRangeElementType(toApi(range.element()));
    } else if (type instanceof SqlType.Struct struct) {
      List<QueryParameterType.StructTypes> fields = new ArrayList<>();
      for (int i = 0; i < struct.fields().size(); i++) {
        fields.add(
            new QueryParameterType.StructTypes()
                .setName(fieldName(struct, i))
                .setType(toApi(struct.fields().get(i).type())));
      }
      api.setStructTypes(fields);
    }
    return api;
  }

  /** A struct's values travel by name, so each field needs one of its own. */
  static String fieldName(SqlType.Struct struct, int index) {
    String name = struct.fields().get(index).name();
    boolean usable = !name.isEmpty() && Field.indexOf(struct.fields(), name) == index;
    return usable ? name : "_field_" + (index + 1);
  }
}
