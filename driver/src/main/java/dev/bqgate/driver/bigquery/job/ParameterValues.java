package dev.bqgate.driver.bigquery.job;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.QueryParameter;
import com.google.api.services.bigquery.model.QueryParameterValue;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.dialect.type.ValueText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as query parameters. */
public final class ParameterValues {
  private ParameterValues() {}

  public static QueryParameter toApi(@Nullable String name, SqlType type, @Nullable Object value) {
    return new QueryParameter()
        .setName(name)
        .setParameterType(ParameterTypes.toApi(type))
        .setParameterValue(value(type, value));
  }

  private static QueryParameterValue value(SqlType type, @Nullable Object value) {
    QueryParameterValue api = new QueryParameterValue();
    if (value == null) {
      return api.setValue(Data.NULL_STRING);
    }
    if (type instanceof SqlType.Array array) {
      return api.setArrayValues(
          ((List<?>) value).stream().map(element -> value(array.element(), element)).toList());
    }
    if (type instanceof SqlType.Struct struct) {
      Map<String, QueryParameterValue> fields = new LinkedHashMap<>();
      for (int i = 0; i < struct.fields().size(); i++) {
        fields.put(
            ParameterTypes.fieldName(struct, i),
            value(struct.fields().get(i).type(), ((List<?>) value).get(i)));
      }
      return api.setStructValues(fields);
    }
    if (type instanceof SqlType.Range range) {
      RangeValue bounds = (RangeValue) value;
      return api.setRangeValue(
          new com.google.api.services.bigquery.model.RangeValue()
              .setStart(bounds.start() == null ? null : value(range.element(), bounds.start()))
              .setEnd(bounds.end() == null ? null : value(range.element(), bounds.end())));
    }
    String text = ValueText.format(type, value);
    return api.setValue(type.kind() == TypeKind.TIMESTAMP ? text + "+00:00" : text);
  }
}
