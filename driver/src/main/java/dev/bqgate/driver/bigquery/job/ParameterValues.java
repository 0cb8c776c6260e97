package dev.bqgate.driver.bigquery.job;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.QueryParameter;
import com.google.api.services.bigquery.model.QueryParameterValue;
import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as query parameters. A batch is one parameter with very many values, so they are
 * plain maps, made as they are sent, and not the generated models, which work by reflection.
 */
public final class ParameterValues {
  private interface Encoder {
    Map<String, ?> encode(Object value);
  }

  private ParameterValues() {}

  public static QueryParameter toApi(@Nullable String name, SqlType type, @Nullable Object value) {
    QueryParameterValue encoded = new QueryParameterValue();
    encoded.putAll(encode(encoder(type), value));
    return new QueryParameter()
        .setName(name)
        .setParameterType(ParameterTypes.toApi(type))
        .setParameterValue(encoded);
  }

  private static Map<String, ?> encode(Encoder encoder, @Nullable Object value) {
    return value == null ? Map.of("value", Data.NULL_STRING) : encoder.encode(value);
  }

  private static Encoder encoder(SqlType type) {
    if (type instanceof SqlType.Array array) {
      Encoder element = encoder(array.element());
      return value ->
          Map.of("arrayValues", Lists.transform((List<?>) value, each -> encode(element, each)));
    }
    if (type instanceof SqlType.Struct struct) {
      return structEncoder(struct);
    }
    if (type instanceof SqlType.Range range) {
      Encoder bound = encoder(range.element());
      return value -> Map.of("rangeValue", range(bound, (RangeValue) value));
    }
    return type.kind() == TypeKind.TIMESTAMP
        ? value -> Map.of("value", ValueText.format(type, value) + "+00:00")
        : value -> Map.of("value", ValueText.format(type, value));
  }

  private static Encoder structEncoder(SqlType.Struct struct) {
    List<String> names = new ArrayList<>();
    List<Encoder> encoders = new ArrayList<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      names.add(ParameterTypes.fieldName(struct, i));
      encoders.add(encoder(struct.fields().get(i).type()));
    }
    return value -> {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < names.size(); i++) {
        fields.put(names.get(i), encode(encoders.get(i), ((List<?>) value).get(i)));
      }
      return Map.of("structValues", fields);
    };
  }

  /** The model's own class, since this can be a field of the top-level model. */
  private static Object range(Encoder bound, RangeValue range) {
    var bounds = new com.google.api.services.bigquery.model.RangeValue();
    bounds.setStart(rangeBound(bound, range.start()));
    return bounds.setEnd(rangeBound(bound, range.end()));
  }

  private static @Nullable QueryParameterValue rangeBound(Encoder bound, @Nullable Object value) {
    return value == null
        ? null
        : new QueryParameterValue().set("value", bound.encode(value).get("value"));
  }
}
