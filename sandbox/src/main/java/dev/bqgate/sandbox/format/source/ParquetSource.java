package dev.bqgate.sandbox.format.source;

import static dev.bqgate.sandbox.format.ParquetFiles.identifier;
import static dev.bqgate.sandbox.format.ParquetFiles.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.format.Decimals;
import dev.bqgate.sandbox.format.JsonRowParser;
import dev.bqgate.sandbox.format.ParquetFiles;
import dev.bqgate.sandbox.format.TextValues;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parquet files. */
final class ParquetSource implements SourceFormat {
  private static final int MAX_DECIMAL_DIGITS = 38;

  /** An element of a file's schema. */
  private record Node(
      String name,
      String physical,
      String repetition,
      String annotation,
      int precision,
      int scale,
      List<Node> children) {
    static Node read(ResultSet schema) throws SQLException {
      schema.next();
      String annotation =
          Objects.toString(
              schema.getString("converted_type"),
              Objects.toString(schema.getString("logical_type"), ""));
      Node node =
          new Node(
              schema.getString("name"),
              Objects.toString(schema.getString("type"), ""),
              Objects.toString(schema.getString("repetition_type"), ""),
              annotation,
              schema.getInt("precision"),
              schema.getInt("scale"),
              new ArrayList<>());
      for (int count = schema.getInt("num_children"); count > 0; count--) {
        node.children.add(read(schema));
      }
      return node;
    }
  }

  /** A field, and the DuckDB expression that gives its value in the form of a JSON load. */
  private record Column(Field field, String sql) {
    Column(String name, SqlType type, String sql) {
      this(Field.of(name, type), sql);
    }
  }

  private final List<String> decimalTargets;
  private final boolean enumAsString;
  private final boolean inferLists;

  ParquetSource(JsonNode load) {
    decimalTargets = Json.strings(load.path("decimalTargetTypes"));
    enumAsString = load.at("/parquetOptions/enumAsString").asBoolean();
    inferLists = load.at("/parquetOptions/enableListInference").asBoolean();
  }

  @Override
  public boolean describesItself() {
    return true;
  }

  @Override
  public List<Field> detect(Path file) throws IOException {
    return fieldsOf(root(file));
  }

  @Override
  public RowReader open(Path file, List<Field> fields) throws IOException {
    Column root = root(file);
    Conversion conversion = new Conversion(fieldsOf(root), fields);
    JsonRowParser parser = new JsonRowParser(fieldsOf(root), TextValues.STANDARD, false, true);
    String query =
        "SELECT to_json("
            + root.sql
            + ")::VARCHAR FROM read_parquet("
            + literal(file)
            + ", hive_partitioning = false) AS \"$row\"";
    return new RowReader() {
      private @Nullable Connection database;
      private @Nullable ResultSet rows;

      @Override
      public @Nullable List<?> next() throws IOException {
        try {
          if (rows == null) {
            database = ParquetFiles.connect();
            rows = database.createStatement().executeQuery(query);
          }
          return rows.next() ? conversion.apply(parser.parse(rows.getString(1))) : null;
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }

      @Override
      public void close() throws IOException {
        try {
          if (database != null) {
            database.close();
          }
        } catch (SQLException e) {
          throw new IOException(e);
        }
      }
    };
  }

  private Column root(Path file) throws IOException {
    try (Connection database = ParquetFiles.connect();
        Statement statement = database.createStatement();
        ResultSet schema = statement.executeQuery("FROM parquet_schema(" + literal(file) + ")")) {
      return group(Node.read(schema), "\"$row\"", 0);
    } catch (SQLException e) {
      throw new IOException("Input file is not in Parquet format.", e);
    }
  }

  private Column column(Node node, String value, int depth) {
    if (node.repetition.equals("REPEATED")) {
      return repeated(node.name, value, element(node, "e" + depth, depth + 1), depth);
    }
    Column column = element(node, value, depth);
    boolean required =
        node.repetition.equals("REQUIRED") && !(column.field.type() instanceof SqlType.Array);
    return new Column(new Field(node.name, column.field.type(), required, null), column.sql);
  }

  private Column element(Node node, String value, int depth) {
    if (node.children.isEmpty()) {
      return leaf(node, value);
    }
    Node inner = node.children.get(0);
    String item = "e" + depth;
    if (node.annotation.startsWith("MAP")) {
      return struct(
          node.name,
          value,
          List.of(
              repeated(
                  inner.name, "map_entries(" + value + ")", group(inner, item, depth + 1), depth)));
    }
    if (!node.annotation.equals("LIST")) {
      return group(node, value, depth);
    }
    // In the standard form a repeated group wraps each element. In the older ones it is the
    // element.
    boolean wrapped = inner.children.size() == 1;
    Column element =
        wrapped ? column(inner.children.get(0), item, depth + 1) : element(inner, item, depth + 1);
    if (inferLists) {
      return repeated(node.name, value, element, depth);
    }
    Column entry =
        wrapped
            ? new Column(
                inner.name, new SqlType.Struct(List.of(element.field)), pack(List.of(element)))
            : element;
    return struct(node.name, value, List.of(repeated(inner.name, value, entry, depth)));
  }

  private Column group(Node node, String value, int depth) {
    return struct(
        node.name,
        value,
        node.children.stream()
            .map(child -> column(child, "(" + value + ")." + identifier(child.name), depth))
            .toList());
  }

  private static Column struct(String name, String value, List<Column> members) {
    SqlType type = new SqlType.Struct(members.stream().map(Column::field).toList());
    return new Column(
        name, type, "CASE WHEN " + value + " IS NOT NULL THEN " + pack(members) + " END");
  }

  private static String pack(List<Column> members) {
    return members.stream()
        .map(member -> identifier(member.field.name()) + " := " + member.sql)
        .collect(joining(", ", "struct_pack(", ")"));
  }

  private static Column repeated(String name, String list, Column element, int depth) {
    if (element.field.type() instanceof SqlType.Array) {
      throw ApiException.invalid(
          "Nested lists are not supported with list inference. Field: " + name);
    }
    return new Column(
        name,
        new SqlType.Array(element.field.type()),
        "list_transform(" + list + ", lambda e" + depth + ": " + element.sql + ")");
  }

  private Column leaf(Node node, String value) {
    SqlType type = typeOf(node);
    String sql =
        switch (type.kind()) {
          case BYTES ->
              "to_base64("
                  + (node.annotation.equals("ENUM") ? "encode(" + value + ")" : value)
                  + ")";
          case TIMESTAMP -> "make_timestamp(epoch_us(" + value + "))::VARCHAR";
          case TIME -> value + "::TIME::VARCHAR";
          case FLOAT64 -> value + "::DOUBLE::VARCHAR";
          default -> value + "::VARCHAR";
        };
    return new Column(node.name, type, sql);
  }

  private SqlType typeOf(Node node) {
    return switch (node.annotation) {
      case "UTF8", "JSON" -> SqlType.STRING;
      case "ENUM" -> enumAsString ? SqlType.STRING : SqlType.BYTES;
      case "DATE" -> SqlType.DATE;
      case "TIME_MILLIS", "TIME_MICROS" -> SqlType.TIME;
      case "TIMESTAMP_MILLIS", "TIMESTAMP_MICROS" -> SqlType.TIMESTAMP;
      case "DECIMAL" -> {
        if (node.precision > MAX_DECIMAL_DIGITS) {
          throw ApiException.notImplemented("Parquet decimals of more than 38 digits");
        }
        yield Decimals.targetType(decimalTargets, node.precision, node.scale);
      }
      default -> plainTypeOf(node);
    };
  }

  private static SqlType plainTypeOf(Node node) {
    if (node.annotation.matches("Time(stamp)?Type.*(MILLIS=Milli|MICROS=Micro).*")) {
      return node.annotation.startsWith("Timestamp") ? SqlType.TIMESTAMP : SqlType.TIME;
    }
    if (!node.annotation.matches("(U?INT_\\d+)?")) {
      throw ApiException.notImplemented(
          "the Parquet type " + node.annotation + " of field " + node.name);
    }
    return switch (node.physical) {
      case "BOOLEAN" -> SqlType.BOOL;
      case "INT32", "INT64" -> SqlType.INT64;
      case "INT96" -> SqlType.TIMESTAMP;
      case "FLOAT", "DOUBLE" -> SqlType.FLOAT64;
      default -> SqlType.BYTES;
    };
  }

  private static List<Field> fieldsOf(Column root) {
    return ((SqlType.Struct) root.field.type()).fields();
  }
}
