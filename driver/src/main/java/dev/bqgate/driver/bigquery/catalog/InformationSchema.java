package dev.bqgate.driver.bigquery.catalog;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.driver.bigquery.query.Account;
import dev.bqgate.driver.bigquery.query.Statements;
import dev.bqgate.driver.option.Option;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Describes a dataset's tables with one query, where a call for each would meet the rate limit. */
final class InformationSchema {
  private static final Logger LOG = Logger.getLogger(InformationSchema.class.getName());

  /** Each row is one fact about a table. %1$s is the dataset's INFORMATION_SCHEMA. */
  private static final String FACTS =
      """
      SELECT IF(c.is_nullable = 'NO', 'required', 'nullable') AS fact, c.table_name,
        c.ordinal_position, c.column_name, c.data_type, p.description
      FROM %1$s.COLUMNS AS c
      LEFT JOIN %1$s.COLUMN_FIELD_PATHS AS p
        ON p.table_name = c.table_name AND p.field_path = c.column_name
      WHERE c.ordinal_position IS NOT NULL
      UNION ALL
      SELECT IF(position_in_unique_constraint IS NULL, 'primary key', 'foreign key'), table_name,
        ordinal_position, column_name, '', ''
      FROM %1$s.KEY_COLUMN_USAGE
      UNION ALL
      SELECT 'description', table_name, 0, '', '', option_value
      FROM %1$s.TABLE_OPTIONS
      WHERE option_name = 'description'
      """;

  /** These would tie the query to a location, a session or a dialect that is not its own. */
  private static final List<Option<?>> UNWANTED =
      List.of(
          Options.DEFAULT_DATASET,
          Options.LOCATION,
          Options.QUERY_DIALECT,
          Options.QUERY_PROPERTIES,
          Options.ENABLE_SESSION,
          Options.LARGE_RESULT_DATASET,
          Options.LARGE_RESULT_TABLE);

  private final Statements statements;

  InformationSchema(Account account, Settings settings) throws SQLException {
    Map<String, String> defaults = new HashMap<>();
    UNWANTED.forEach(option -> defaults.put(option.key(), ""));
    statements = new Statements(account, settings.with(defaults));
  }

  /**
   * Those of one dataset's tables that the query describes in full. That is none if the account
   * cannot run it, so the caller looks up whatever is missing.
   */
  List<Catalog.TableDetail> describe(List<Catalog.Table> tables, Cancellation stop)
      throws SQLException {
    String views =
        Identifiers.quote(tables.get(0).name().project())
            + "."
            + Identifiers.quote(tables.get(0).name().dataset())
            + ".INFORMATION_SCHEMA";
    Map<String, Facts> facts;
    try (Results results = statements.execute(Request.of(FACTS.formatted(views)), stop);
        BatchStream rows = ((Result.Rows) requireNonNull(results.next())).batches()) {
      facts = collect(rows);
    } catch (SQLException e) {
      stop.check();
      LOG.log(Level.FINE, "Tables are looked up one at a time, since " + views + " failed", e);
      return List.of();
    }
    List<Catalog.TableDetail> details = new ArrayList<>();
    for (Catalog.Table table : tables) {
      Facts known = facts.get(table.name().table());
      if (known != null && known.complete && !known.columns.isEmpty()) {
        details.add(
            new Catalog.TableDetail(
                new Catalog.Table(table.name(), table.type(), known.description),
                List.copyOf(known.columns.values()),
                List.copyOf(known.primaryKey.values()),
                List.of()));
      }
    }
    return details;
  }

  private static Map<String, Facts> collect(BatchStream rows) throws SQLException {
    Map<String, Facts> tables = new HashMap<>();
    Map<String, SqlType> types = new HashMap<>();
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; row < batch.rowCount(); row++) {
        String fact = batch.column(0).getString(row);
        Facts table = tables.computeIfAbsent(batch.column(1).getString(row), name -> new Facts());
        long position = batch.column(2).getLong(row);
        String column = batch.column(3).getString(row);
        String description = batch.column(5).text(row);
        try {
          switch (fact) {
            case "primary key" -> table.primaryKey.put(position, column);
            // These views do not pair a foreign key's columns with its target's.
            case "foreign key" -> table.complete = false;
            case "description" ->
                table.description = Literals.parseString(requireNonNull(description));
            default -> {
              SqlType type =
                  types.computeIfAbsent(batch.column(4).getString(row), InformationSchema::type);
              boolean required = fact.equals("required") && type.kind() != TypeKind.ARRAY;
              table.columns.put(position, new Field(column, type, required, description));
            }
          }
        } catch (IllegalArgumentException unfamiliar) {
          table.complete = false;
        }
      }
    }
    return tables;
  }

  /** Plain names spare loading the parser. */
  private static SqlType type(String text) {
    return TypeKind.named(text)
        .<SqlType>map(SqlType.Scalar::of)
        .orElseGet(() -> GoogleSql.parseType(text));
  }

  private static final class Facts {
    final SortedMap<Long, Field> columns = new TreeMap<>();
    final SortedMap<Long, String> primaryKey = new TreeMap<>();
    @Nullable String description;
    boolean complete = true;
  }
}
