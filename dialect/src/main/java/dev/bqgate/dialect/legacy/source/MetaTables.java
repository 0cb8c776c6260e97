package dev.bqgate.dialect.legacy.source;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.tree.FromItem;
import dev.bqgate.dialect.syntax.tree.Query;
import dev.bqgate.dialect.syntax.tree.SelectItem;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The tables that describe other tables. */
public final class MetaTables {
  private static final Shape TABLES =
      shape(
          "project_id STRING, dataset_id STRING, table_id STRING, creation_time INT64, last_modified_time INT64, row_count INT64, size_bytes INT64, type INT64");
  private static final Shape PARTITIONS =
      shape(
          "project_id STRING, dataset_id STRING, table_id STRING, partition_id STRING, creation_time INT64, last_modified_time INT64");
  private static final List<String> PARTITION_SOURCES =
      List.of(
          "table_catalog",
          "table_schema",
          "table_name",
          "partition_id",
          "CAST(NULL AS INT64)",
          "UNIX_MILLIS(last_modified_time)");

  private MetaTables() {}

  public static boolean isMetaTable(TablePath path, String decorator) {
    return path.table().equals("__TABLES__") || decorator.equals("$__PARTITIONS_SUMMARY__");
  }

  public static Optional<Relation> find(
      TablePath path, String decorator, Context context, Position at) {
    if (!isMetaTable(path, decorator)) {
      return Optional.empty();
    }
    if (decorator.isEmpty()) {
      return Optional.of(Relation.table(path, TABLES, at));
    }
    context.note(
        at, "INFORMATION_SCHEMA.PARTITIONS has no creation time, so creation_time is NULL.");
    List<SelectItem> items = new ArrayList<>();
    for (Shape.Leaf leaf : PARTITIONS.leaves()) {
      items.add(
          new SelectItem.Single(
              Position.NONE, Sql.of(PARTITION_SOURCES.get(items.size())), leaf.name()));
    }
    FromItem partitions =
        Relation.table(path.sibling("INFORMATION_SCHEMA.PARTITIONS"), PARTITIONS, at).from();
    Query query =
        Query.of(
            Sql.select(items, partitions, Sql.of("table_name = @a", Sql.string(path.table()))));
    return Optional.of(Relation.of(Sql.derived(at, query), PARTITIONS));
  }

  private static Shape shape(String fields) {
    return Shape.of(((SqlType.Struct) GoogleSql.parseType("STRUCT<" + fields + ">")).fields());
  }
}
