package dev.bqgate.sandbox.engine;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.catalog.Catalog;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What statements share: variables, temporary objects and a transaction. A script has its own. */
final class Session {
  final String id = UUID.randomUUID().toString().replace("-", "");
  final String project;

  /** By lower-case name. System variables start with {@code @@}. */
  final Map<String, Variable> variables = new HashMap<>();

  volatile @Nullable String location;
  @Nullable Transaction transaction;

  record Variable(SqlType type, @Nullable Object value) {}

  Session(String project, @Nullable String location) {
    this.project = project;
    this.location = location;
  }

  TableName temporary(String name) {
    return new TableName(project, "_script" + id, name);
  }

  void end(Catalog catalog) {

    if (transaction != null) {
      transaction.rollBack();
      transaction = null;
    }
    catalog
        .findDataset(project, temporary("").dataset())
        .ifPresent(dataset -> catalog.deleteDataset(project, dataset.id(), true));
  }
}
