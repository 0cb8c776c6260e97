package dev.bqgate.sandbox.engine.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.statement.RoutineParameter;
import dev.bqgate.dialect.syntax.statement.Script;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import java.time.Instant;

/** Functions and procedures as REST resources. Each also keeps the statement that created it. */
public final class Routines {
  private static final String DDL = "ddl";

  private Routines() {}

  public static ObjectNode resource(TableName name, Statement statement, String sql, Instant now) {
    String time = Long.toString(now.toEpochMilli());
    ObjectNode routine =
        JsonNodeFactory.instance
            .objectNode()
            .put(DDL, sql)
            .put("language", "SQL")
            .put("etag", time)
            .put("creationTime", time)
            .put("lastModifiedTime", time);
    routine.set("routineReference", reference(name));
    if (statement instanceof Statement.CreateFunction function) {
      routine.put("routineType", "SCALAR_FUNCTION").put("definitionBody", function.bodyText());
      function.parameters().forEach(parameter -> argument(routine, parameter));
      if (function.returns() != null) {
        routine.set("returnType", type(function.returns()));
      }
    } else if (statement instanceof Statement.CreateProcedure procedure) {
      routine.put("routineType", "PROCEDURE").put("definitionBody", procedure.bodyText());
      procedure
          .parameters()
          .forEach(parameter -> argument(routine, parameter).put("mode", parameter.mode().name()));
    }
    return routine;
  }

  public static ObjectNode reference(TableName name) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("projectId", name.project())
        .put("datasetId", name.dataset())
        .put("routineId", name.table());
  }

  public static boolean isProcedure(JsonNode routine) {
    return routine.path("routineType").asText().equals("PROCEDURE");
  }

  static String ddl(JsonNode routine) {
    return routine.path(DDL).asText();
  }

  public static Script script(JsonNode routine) {
    return GoogleSql.parseScript(ddl(routine));
  }

  public static Statement definition(JsonNode routine) {
    return script(routine).statements().get(0);
  }

  private static ObjectNode argument(ObjectNode routine, RoutineParameter parameter) {
    ObjectNode argument =
        routine.withArrayProperty("arguments").addObject().put("name", parameter.name());
    return parameter.type() == null
        ? argument.put("argumentKind", "ANY_TYPE")
        : argument.set("dataType", type(parameter.type()));
  }

  private static ObjectNode type(SqlType type) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("typeKind", type.kind().name());
    if (type instanceof SqlType.Array array) {
      json.set("arrayElementType", type(array.element()));
    } else if (type instanceof SqlType.Range range) {
      json.set("rangeElementType", type(range.element()));
    } else if (type instanceof SqlType.Struct struct) {
      ArrayNode fields = json.putObject("structType").putArray("fields");
      struct
          .fields()
          .forEach(
              field ->
                  fields.addObject().put("name", field.name()).set("type", type(field.type())));
    }
    return json;
  }
}
