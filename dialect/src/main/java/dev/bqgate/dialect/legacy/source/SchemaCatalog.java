package dev.bqgate.dialect.legacy.source;

import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.syntax.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A catalog over real schemas, which asks for each table once. */
public final class SchemaCatalog implements Catalog {
  private final Schemas schemas;
  private final Map<TablePath, Description> tables = new HashMap<>();
  private final Map<TablePath, List<Schemas.Entry>> listings = new HashMap<>();

  public SchemaCatalog(Schemas schemas) {
    this.schemas = schemas;
  }

  @Override
  public Description describe(TablePath table, Position at) {
    return tables.computeIfAbsent(
        table,
        unused ->
            schemas
                .table(table)
                .map(
                    schema ->
                        new Description(
                            Shape.of(schema.fields()), schema.legacyView(), schema.partitioning()))
                .orElseThrow(
                    () ->
                        new TranslationException(
                            "The table " + table + " was not found, and its schema is needed",
                            at)));
  }

  @Override
  public Optional<List<Schemas.Entry>> tablesStartingWith(TablePath prefix) {
    return Optional.of(listings.computeIfAbsent(prefix, schemas::tablesStartingWith));
  }
}
