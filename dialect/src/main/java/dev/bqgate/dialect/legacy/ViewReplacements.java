package dev.bqgate.dialect.legacy;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Relation;
import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.query.Output;
import dev.bqgate.dialect.legacy.query.QueryTranslator;
import dev.bqgate.dialect.legacy.report.Notes;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.source.Catalog;
import dev.bqgate.dialect.legacy.source.SchemaCatalog;
import dev.bqgate.dialect.legacy.tree.LegacyParser;
import dev.bqgate.dialect.legacy.tree.LegacyStatement;
import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.Scripts;
import dev.bqgate.dialect.syntax.SyntaxException;
import dev.bqgate.dialect.syntax.printer.SqlPrinter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the DDL that replaces a dataset's legacy views with GoogleSQL ones. */
public final class ViewReplacements {
  /** The CREATE OR REPLACE VIEW statement for one view, or else why there is none. */
  public record Replacement(TablePath view, @Nullable Translation ddl, @Nullable String refusal) {}

  /** As in BigQuery. This also ends a cycle of views. */
  private static final int MAX_DEPTH = 16;

  private final Schemas schemas;
  private final Catalog tables;
  private final TablePath dataset;
  private final Map<TablePath, Replacement> replacements = new LinkedHashMap<>();
  private final Map<TablePath, Shape> newShapes = new HashMap<>();
  private final Set<TablePath> inProgress = new HashSet<>();

  /** Shows a view of the dataset as it will be once it is replaced. */
  private final Catalog afterwards =
      new Catalog() {
        @Override
        public Description describe(TablePath table, Position at) {
          Description now = tables.describe(table, at);
          return now.legacyView() != null && isInDataset(table)
              ? new Description(
                  newShape(dataset.sibling(table.table()), now.legacyView(), at), null, null)
              : now;
        }

        @Override
        public Optional<List<Schemas.Entry>> tablesStartingWith(TablePath prefix) {
          return tables.tablesStartingWith(prefix);
        }
      };

  private ViewReplacements(Schemas schemas, TablePath dataset) {
    this.tables = new SchemaCatalog(schemas);
    this.schemas = schemas;
    this.dataset = dataset;
  }

  /** Each view comes after the views that it reads. A new view keeps its records and arrays. */
  public static List<Replacement> of(Schemas schemas, String dataset) {
    ViewReplacements views = new ViewReplacements(schemas, TablePath.parse(dataset + "."));
    for (Schemas.Entry entry : schemas.tablesStartingWith(views.dataset)) {
      TablePath view = views.dataset.sibling(entry.name());
      String text = entry.plain() ? null : views.tables.describe(view, Position.NONE).legacyView();
      if (text != null) {
        views.replace(view, text);
      }
    }
    return List.copyOf(views.replacements.values());
  }

  /** If the dataset was named without a project, a name with one is compared by its schema. */
  private boolean isInDataset(TablePath table) {
    if (!Objects.equals(table.dataset(), dataset.dataset())) {
      return false;
    }
    TablePath own = dataset.sibling(table.table());
    return table.equals(own)
        || (dataset.project() == null && schemas.table(own).equals(schemas.table(table)));
  }

  private Shape newShape(TablePath view, String text, Position at) {
    if (inProgress.size() < MAX_DEPTH) {
      replace(view, text);
    }
    Shape shape = newShapes.get(view);
    if (shape == null) {
      throw new TranslationException(
          "The view " + view + " cannot be replaced, so neither can one that reads it", at);
    }
    return shape;
  }

  private void replace(TablePath view, String text) {
    if (replacements.containsKey(view) || !inProgress.add(view)) {
      return;
    }
    try {
      replacements.put(view, new Replacement(view, ddl(view, text), null));
    } catch (SyntaxException e) {
      replacements.put(
          view,
          new Replacement(
              view,
              null,
              new TranslationException(e.problem(), e.at()).showing(text).getMessage()));
    } catch (TranslationException e) {
      replacements.put(view, new Replacement(view, null, e.showing(text).getMessage()));
    } finally {
      inProgress.remove(view);
    }
  }

  private Translation ddl(TablePath view, String text) {
    Notes notes = new Notes();
    LegacyStatement statement = LegacyParser.parse(text, null, notes);
    QueryTranslator translator =
        new QueryTranslator(Context.of(statement, text, notes), afterwards, view.project());
    Relation rows = translator.select(statement.query(), Output.RECORDS);
    if (!translator.functions().isEmpty()) {
      throw new TranslationException(
          "A view cannot hold the temporary function that js() becomes. Create a persistent function for it",
          statement.query().at());
    }
    newShapes.put(view, rows.shape());
    String query = SqlPrinter.print(rows.query(), LegacyTranslator.comments(text));
    return new Translation(
        "CREATE OR REPLACE VIEW "
            + Identifiers.quote(view.toString())
            + " AS\n"
            + Scripts.terminated(query),
        notes.inSourceOrder());
  }
}
