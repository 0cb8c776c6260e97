package dev.bqgate.sandbox.engine;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.bqgate.dialect.syntax.printer.SqlPrinter;
import dev.bqgate.dialect.syntax.statement.ColumnDefinition;
import dev.bqgate.dialect.syntax.statement.Constraint;
import dev.bqgate.dialect.syntax.statement.Option;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.catalog.Schemas;
import dev.bqgate.sandbox.engine.catalog.Table;
import dev.bqgate.sandbox.engine.compile.Compiler;
import dev.bqgate.sandbox.engine.function.Conversions;
import dev.bqgate.sandbox.fault.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the clauses of DDL into the members of a REST resource. */
final class DdlOptions {
  private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();
  private static final Map<String, String> PLAIN =
      Map.ofEntries(
          Map.entry("description", "/description"),
          Map.entry("friendly_name", "/friendlyName"),
          Map.entry("location", "/location"),
          Map.entry("is_case_insensitive", "/isCaseInsensitive"),
          Map.entry("require_partition_filter", "/requirePartitionFilter"),
          Map.entry("kms_key_name", "/encryptionConfiguration/kmsKeyName"),
          Map.entry("default_kms_key_name", "/defaultEncryptionConfiguration/kmsKeyName"),
          Map.entry("enable_refresh", "/materializedView/enableRefresh"),
          Map.entry("compression", "/externalDataConfiguration/compression"),
          Map.entry("ignore_unknown_values", "/externalDataConfiguration/ignoreUnknownValues"),
          Map.entry("max_bad_records", "/externalDataConfiguration/maxBadRecords"),
          Map.entry("uris", "/externalDataConfiguration/sourceUris"),
          Map.entry("skip_leading_rows", "/externalDataConfiguration/csvOptions/skipLeadingRows"),
          Map.entry("field_delimiter", "/externalDataConfiguration/csvOptions/fieldDelimiter"),
          Map.entry("quote", "/externalDataConfiguration/csvOptions/quote"),
          Map.entry("null_marker", "/externalDataConfiguration/csvOptions/nullMarker"),
          Map.entry(
              "allow_quoted_newlines", "/externalDataConfiguration/csvOptions/allowQuotedNewlines"),
          Map.entry("allow_jagged_rows", "/externalDataConfiguration/csvOptions/allowJaggedRows"),
          Map.entry(
              "enable_logical_types",
              "/externalDataConfiguration/avroOptions/useAvroLogicalTypes"));
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Job job;
  private final Compiler compiler;

  DdlOptions(Job job, Compiler compiler) {
    this.job = job;
    this.compiler = compiler;
  }

  @Nullable Object value(Option option) {
    return compiler.evaluate(compiler.expression(option.value())).value();
  }

  ObjectNode apply(ObjectNode resource, List<Option> options) {
    for (Option option : options) {
      String name = Ascii.toLowerCase(option.name());
      switch (name) {
        case "expiration_timestamp" ->
            set(
                resource,
                "/expirationTime",
                compiler.evaluate(option.value(), SqlType.TIMESTAMP) instanceof Instant time
                    ? Long.toString(time.toEpochMilli())
                    : null);
        case "partition_expiration_days" ->
            set(resource, "/timePartitioning/expirationMs", millis(option));
        case "default_table_expiration_days" ->
            set(resource, "/defaultTableExpirationMs", millis(option));
        case "format" ->
            set(
                resource,
                "/externalDataConfiguration/sourceFormat",
                Ascii.toUpperCase(String.valueOf(value(option)))
                    .replaceFirst("^JSON$", "NEWLINE_DELIMITED_JSON"));
        case "labels" -> {
          ObjectNode labels = resource.putObject("labels");
          SqlType pairs =
              new SqlType.Array(
                  new SqlType.Struct(
                      List.of(Field.of("", SqlType.STRING), Field.of("", SqlType.STRING))));
          for (Object pair :
              (List<?>) requireNonNullElse(compiler.evaluate(option.value(), pairs), List.of())) {
            labels.put((String) ((List<?>) pair).get(0), (String) ((List<?>) pair).get(1));
          }
        }
        default -> {
          String pointer = PLAIN.get(name);
          if (pointer == null) {
            throw notImplemented("the option " + name);
          }
          set(resource, pointer, value(option));
        }
      }
    }
    return resource;
  }

  private @Nullable String millis(Option days) {
    return compiler.evaluate(days.value(), SqlType.FLOAT64) instanceof Double count
        ? Long.toString(Math.round(count * MILLIS_PER_DAY))
        : null;
  }

  private static void set(ObjectNode resource, String pointer, @Nullable Object value) {
    int slash = pointer.lastIndexOf('/');
    String parent = pointer.substring(0, slash);
    if (value != null) {
      (parent.isEmpty() ? resource : resource.withObject(parent))
          .set(pointer.substring(slash + 1), JSON.valueToTree(value));
    } else if (resource.at(parent) instanceof ObjectNode holder) {
      holder.remove(pointer.substring(slash + 1));
    }
  }

  ObjectNode column(ColumnDefinition column) {
    if (column.collation() != null) {
      throw notImplemented("COLLATE");
    }
    ObjectNode json = apply(Schemas.json(column.field()), column.options());
    if (json.path("mode").asText().equals("NULLABLE")) {
      json.remove("mode");
    }
    return withDefault(json, column.field(), column.defaultValue());
  }

  ObjectNode withDefault(ObjectNode json, Field field, @Nullable Expression value) {
    if (value != null && !Conversions.coerces(compiler.expression(value), field.type())) {
      throw invalidQuery(
          value,
          "The default value of column " + field.name() + " does not coerce to " + field.type());
    }
    set(json, "/defaultValueExpression", value == null ? null : SqlPrinter.print(value));
    return json;
  }

  void layout(ObjectNode definition, @Nullable Expression partitionBy, List<String> clusterBy) {
    if (!clusterBy.isEmpty()) {
      set(definition, "/clustering/fields", clusterBy);
    }
    if (partitionBy == null) {
      return;
    }
    String function =
        partitionBy instanceof Expression.Call call ? Ascii.toUpperCase(call.name()) : "";
    List<Expression> arguments =
        partitionBy instanceof Expression.Call call ? call.arguments() : List.of(partitionBy);
    String column = arguments.isEmpty() ? "" : name(arguments.get(0));
    if (function.equals("RANGE_BUCKET")
        && arguments.size() == 2
        && arguments.get(1) instanceof Expression.Call array
        && array.arguments().size() == 3) {
      ObjectNode range =
          definition.putObject("rangePartitioning").put("field", column).putObject("range");
      List<String> keys = List.of("start", "end", "interval");
      keys.forEach(
          key ->
              range.put(
                  key,
                  String.valueOf(
                      compiler.evaluate(array.arguments().get(keys.indexOf(key)), SqlType.INT64))));
      return;
    }
    boolean truncated =
        function.matches("(DATE|DATETIME|TIMESTAMP)_TRUNC") && arguments.size() == 2;
    List<Field> fields = Schemas.fields(definition.path("schema"));
    int index = Field.indexOf(fields, column);
    boolean bare =
        function.isEmpty() && (index < 0 || fields.get(index).type().kind() == TypeKind.DATE);
    if (!truncated && !bare && !(function.equals("DATE") && arguments.size() == 1)) {
      throw invalidQuery(
          partitionBy,
          "PARTITION BY expression must be _PARTITIONDATE, DATE(<column>), a DATE column, a _TRUNC function of a column, or RANGE_BUCKET(<column>, GENERATE_ARRAY(<start>, <end>, <interval>))");
    }
    ObjectNode time =
        definition
            .withObjectProperty("timePartitioning")
            .put("type", truncated ? Ascii.toUpperCase(name(arguments.get(1))) : "DAY");
    if (!column.matches("(?i)_PARTITION(DATE|TIME)")) {
      time.put("field", column);
    }
  }

  private static String name(Expression expression) {
    if (expression instanceof Expression.Path path && path.parts().size() == 1) {
      return path.parts().get(0);
    }
    throw invalidQuery(expression, "PARTITION BY needs a top-level column here");
  }

  void constraint(TableName table, ObjectNode definition, Constraint constraint) {
    if (constraint instanceof Constraint.PrimaryKey key) {
      if (!definition.at("/tableConstraints/primaryKey").isMissingNode()) {
        throw ApiException.duplicate("Constraint primary key of " + Table.id(table));
      }
      set(definition, "/tableConstraints/primaryKey/columns", key.columns());
      return;
    }
    Constraint.ForeignKey key = (Constraint.ForeignKey) constraint;
    TableName other =
        key.table().parts().size() == 1
            ? new TableName(table.project(), table.dataset(), key.table().parts().get(0))
            : job.qualify(key.table());
    if (other.equals(table)
        || key.columns().size() != key.referenced().size()
        || job.table(other).definition().at("/tableConstraints/primaryKey").isMissingNode()) {
      throw invalidQuery(key, "A foreign key must refer to the primary key of another table");
    }
    ArrayNode keys = definition.withArray("/tableConstraints/foreignKeys");
    ObjectNode json =
        keys.addObject().put("name", key.name() != null ? key.name() : "fk$" + keys.size());
    json.set("referencedTable", Table.reference(other));
    for (int i = 0; i < key.columns().size(); i++) {
      json.withArrayProperty("columnReferences")
          .addObject()
          .put("referencingColumn", key.columns().get(i))
          .put("referencedColumn", key.referenced().get(i));
    }
  }
}
