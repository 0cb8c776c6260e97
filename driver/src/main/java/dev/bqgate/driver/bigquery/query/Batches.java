package dev.bqgate.driver.bigquery.query;

import com.google.api.services.bigquery.model.Job;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Options;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Runs one statement for many sets of parameters. A plain INSERT becomes one INSERT of all the
 * rows, which is what makes it all or nothing; anything else runs once for each set.
 */
final class Batches {
  private final Transactions transactions;
  private final Query query;
  private final List<List<Parameter>> sets;
  private final Cancellation cancellation;

  Batches(
      Transactions transactions,
      Query query,
      List<List<Parameter>> sets,
      Cancellation cancellation) {
    this.transactions = transactions;
    this.query = query;
    this.sets = sets;
    this.cancellation = cancellation;
  }

  long[] run() throws SQLException {
    if (query.kind() == StatementKind.QUERY) {
      throw failure(SqlState.WRONG_CALL.error("A batch cannot hold a query."), new long[0]);
    }
    Optional<PlainInsert> insert = sets.size() > 1 ? PlainInsert.of(query) : Optional.empty();
    if (insert.isEmpty()) {
      return runEach();
    }
    try {
      if (!insertTogether(insert.get())) {
        insertEach();
      }
    } catch (SQLException e) {
      throw failure(e, new long[0]);
    }
    long[] counts = new long[sets.size()];
    Arrays.fill(counts, 1);
    return counts;
  }

  private long[] runEach() throws BatchUpdateException {
    long[] counts = new long[sets.size()];
    for (int i = 0; i < counts.length; i++) {
      try {
        counts[i] = count(transactions.execute(query.with(query.sql(), sets.get(i)), cancellation));
      } catch (SQLException e) {
        throw failure(e, Arrays.copyOf(counts, i));
      }
    }
    return counts;
  }

  /** Returns false, having changed nothing, if the rows cannot travel together. */
  private boolean insertTogether(PlainInsert insert) throws SQLException {
    List<Parameter> first = sets.get(0);
    List<@Nullable String> names = names(first);
    if (!insert.selectable()
        || first.isEmpty()
        || !sets.stream().allMatch(set -> names(set).equals(names))) {
      return false;
    }
    Job checked;
    List<Field> inferred = List.of();
    try {
      checked = transactions.dryRun(query.with(query.sql(), List.of()), cancellation);
      inferred = Descriptions.undeclaredParameters(checked);
    } catch (SQLException e) {
      if (!SqlState.INVALID_QUERY.matches(e)) {
        throw e;
      }
      // Not every expression lets BigQuery infer its parameters' types.
      checked = transactions.dryRun(query.with(query.sql(), first), cancellation);
    }
    Optional<List<Parameter>> chunks = BatchRows.pack(sets, wantedTypes(first, inferred));
    if (chunks.isEmpty()) {
      return false;
    }
    Query located = query.in(checked.getJobReference().getLocation());
    if (chunks.get().size() == 1) {
      String sql = insert.from("UNNEST(@" + BatchRows.NAME + ")", first);
      transactions.execute(located.with(sql, chunks.get()), cancellation).close();
    } else {
      insertStaged(insert, located, chunks.get());
    }
    return true;
  }

  /** BigQuery has no savepoints, so the rows gather in a temporary table and move in one step. */
  private void insertStaged(PlainInsert insert, Query located, List<Parameter> chunks)
      throws SQLException {
    String table = "bqgate_batch_" + UUID.randomUUID().toString().replace("-", "");
    String rows = " SELECT * FROM UNNEST(@" + BatchRows.NAME + ")";
    inSession(located.with("CREATE TEMP TABLE " + table + " AS" + rows, chunks.subList(0, 1)));
    try {
      for (Parameter chunk : chunks.subList(1, chunks.size())) {
        inSession(located.with("INSERT INTO " + table + rows, List.of(chunk)));
      }
      inSession(located.with(insert.from(table, sets.get(0)), List.of()));
    } finally {
      try {
        inSession(located.with("DROP TABLE IF EXISTS " + table, List.of()));
      } catch (SQLException e) {
        // The table goes with the session, and the batch's own outcome is what matters.
      }
    }
  }

  private void insertEach() throws SQLException {
    boolean ownTransaction = !transactions.isOpen() && !Transactions.isManual(query);
    if (ownTransaction) {
      transactions.begin();
    }
    try {
      runEach();
    } catch (BatchUpdateException e) {
      if (ownTransaction) {
        transactions.rollback();
      } else if (e.getLargeUpdateCounts().length > 0) {
        transactions.fail(cancellation);
      }
      throw e;
    }
    if (ownTransaction) {
      transactions.commit();
    }
  }

  private void inSession(Query statement) throws SQLException {
    transactions.executeInSession(statement, cancellation).close();
  }

  private List<@Nullable SqlType> wantedTypes(List<Parameter> parameters, List<Field> inferred) {
    // Text is read as a TIMESTAMP in UTC here, which is right unless the connection names a zone.
    boolean inUtc = !query.settings().get(Options.QUERY_PROPERTIES).containsKey("time_zone");
    List<@Nullable SqlType> types = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      String name = parameters.get(i).name();
      int index = name == null ? i : Field.indexOf(inferred, name);
      SqlType type = index >= 0 && index < inferred.size() ? inferred.get(index).type() : null;
      types.add(inUtc || !SqlType.TIMESTAMP.equals(type) ? type : null);
    }
    return types;
  }

  private static List<@Nullable String> names(List<Parameter> set) {
    return set.stream().<@Nullable String>map(Parameter::name).toList();
  }

  private static long count(Results results) throws SQLException {
    long rows = 0;
    try (results) {
      for (Result result = results.next(); result != null; result = results.next()) {
        if (result instanceof Result.Count count) {
          rows += count.rows();
        } else if (result instanceof Result.Rows unwanted) {
          unwanted.batches().close();
        }
      }
    }
    return rows;
  }

  private static BatchUpdateException failure(SQLException cause, long[] counts) {
    return new BatchUpdateException(
        cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), counts, cause);
  }
}
