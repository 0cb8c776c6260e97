package dev.bqgate.sandbox.engine.compile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.ObjectName;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.engine.catalog.Dataset;
import dev.bqgate.sandbox.engine.catalog.Table;
import dev.bqgate.sandbox.engine.function.Typed;
import dev.bqgate.sandbox.engine.store.Rows;
import java.time.Instant;
import java.util.Optional;

/** What the names in a statement refer to. */
public interface Environment {
  Catalog catalog();

  String project();

  String location();

  /** The value of CURRENT_TIMESTAMP. */
  Instant now();

  /** Completes a name from the temporary tables and the default dataset. */
  TableName qualify(ObjectName name);

  /** A table as the statement's transaction sees it, if it is in the job's location. */
  Table table(TableName name);

  /** A dataset, if it is in the job's location. */
  Dataset dataset(String project, String id);

  Rows externalRows(Table table);

  /** The value of a named or positional parameter. */
  Typed parameter(Expression node);

  /** A script's variable, or with {@code @@} before its name a system variable. */
  Optional<Typed> variable(String name);

  /** A user's function, as a REST resource. */
  Optional<ObjectNode> function(String name);
}
