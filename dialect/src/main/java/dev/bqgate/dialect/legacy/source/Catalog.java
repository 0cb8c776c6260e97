package dev.bqgate.dialect.legacy.source;

import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.schema.TableSchema;
import dev.bqgate.dialect.syntax.Position;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the translator knows of tables, whether from their schemas or by inference. */
public interface Catalog {
  /** Refuses a table that does not exist. */
  Description describe(TablePath table, Position at);

  /** Empty if the tables cannot be listed. */
  Optional<List<Schemas.Entry>> tablesStartingWith(TablePath prefix);

  record Description(
      Shape shape, @Nullable String legacyView, TableSchema.@Nullable Partitioning partitioning) {}
}
