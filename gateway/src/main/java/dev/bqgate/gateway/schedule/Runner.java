package dev.bqgate.gateway.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Scripts;
import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.backend.Statistics;
import dev.bqgate.driver.option.Option;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Login;
import dev.bqgate.gateway.access.User;
import dev.bqgate.gateway.config.Home;
import dev.bqgate.gateway.procedure.Procedures;
import dev.bqgate.gateway.session.Services;
import dev.bqgate.gateway.session.Session;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.state.RunRecord;
import dev.bqgate.gateway.state.RunStatus;
import dev.bqgate.gateway.state.ScheduledRun;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a schedule's statement once, with its owner's current rights, and sees that it is recorded.
 */
final class Runner {
  private static final String ADDRESS = "schedule";

  private final Services services;
  private final Settings settings;
  private final Home home;
  private final ScheduleStore store;

  /**
   * How one try ended.
   *
   * @param mayRetry whether it failed in a way that can pass, and that another try cannot worsen
   */
  record Outcome(RunRecord run, @Nullable SQLException failure, boolean mayRetry) {}

  Runner(Services services, Settings settings, Home home, ScheduleStore store) {
    this.services = services;
    this.settings = settings;
    this.home = home;
    this.store = store;
  }

  /** Checks a statement, and the caller's right to it, without running it. */
  ScheduledStatement validate(String sql, Caller caller) throws SQLException {
    ScheduledStatement statement = read(sql, caller);
    if (statement.call() == null) {
      for (String each : Scripts.split(sql)) {
        if (SqlText.scan(each).namedParameters().isEmpty()) {
          read(each, caller);
        }
      }
      try (Session session = open(caller.name(), propertiesOf(caller))) {
        session.describe(statement.request(services.clock().instant()));
      }
    }
    return statement;
  }

  /** The statement with its secrets hidden. */
  String shown(String sql) {
    List<String> statements = Scripts.split(sql);
    return statements.stream().noneMatch(Procedures::matches)
        ? sql
        : statements.stream()
            .map(
                each ->
                    Procedures.matches(each) ? services.procedures().shown(Request.of(each)) : each)
            .collect(joining(";\n"));
  }

  /** The settings that decide what a statement means, and where it runs. */
  static Map<String, String> propertiesOf(Caller caller) {
    Map<String, String> kept = new HashMap<>(caller.settings().given(Option.Scope.SESSION));
    kept.keySet()
        .retainAll(
            Stream.of(
                    Options.DEFAULT_DATASET,
                    Options.QUERY_DIALECT,
                    Options.LEGACY_SQL,
                    Options.LOCATION,
                    Options.QUERY_PROPERTIES)
                .map(Option::key)
                .toList());
    return kept;
  }

  Caller owner(Schedule schedule) throws SQLException {
    return services.callers().of(login(schedule.owner()), settings, List.of(schedule.properties()));
  }

  boolean isRepeatable(Schedule schedule) {
    try {
      return read(schedule.definition().statement(), owner(schedule)).isRepeatable();
    } catch (SQLException refused) {
      return false;
    }
  }

  Outcome run(Schedule schedule, Instant runTime, Cancellation cancellation) throws SQLException {
    List<String> earlier = runIds(schedule, runTime);
    ScheduledStatement statement = null;
    SQLException failure = null;
    try (Session session = open(schedule.owner(), schedule.properties())) {
      statement = read(schedule.definition().statement(), owner(schedule));
      execute(session, statement, schedule, runTime, cancellation);
    } catch (SQLException e) {
      failure = e;
    }
    Optional<String> id =
        runIds(schedule, runTime).stream().filter(each -> !earlier.contains(each)).findFirst();
    RunRecord run =
        id.isPresent() ? find(id.get()) : recordFailure(schedule, runTime, requireNonNull(failure));
    if (failure == null || run.status() == RunStatus.SUCCEEDED) {
      // A session that fails to close does not undo its statement.
      return new Outcome(run, null, false);
    }
    return new Outcome(
        run, failure, run.status() != RunStatus.CANCELLED && mayRetry(failure, statement));
  }

  /** The tries at one run time, the latest first, without the calls that a script made. */
  List<String> runIds(Schedule schedule, Instant runTime) throws SQLException {
    return store.runIds(
        schedule.name(), runTime, ScheduledStatement.isCall(schedule.definition().statement()));
  }

  /** Records a run that failed before its statement could record anything. */
  RunRecord recordFailure(Schedule schedule, Instant runTime, SQLException failure)
      throws SQLException {
    Run run = start(schedule, runTime, new Cancellation());
    run.fail(failure);
    return find(run.id());
  }

  RunRecord find(String runId) throws SQLException {
    return services.state().runs().find(runId).orElseThrow();
  }

  private void execute(
      Session session,
      ScheduledStatement statement,
      Schedule schedule,
      Instant runTime,
      Cancellation cancellation)
      throws SQLException {
    Run run = statement.recordsItself() ? null : start(schedule, runTime, cancellation);
    try (Results results =
        session.execute(
            statement.request(runTime),
            cancellation,
            Optional.of(new ScheduledRun(schedule.name(), runTime)))) {
      for (Result result = results.next(); result != null; result = results.next()) {
        if (result instanceof Result.Rows rows) {
          rows.batches().close();
        }
        if (run != null) {
          count(result, run);
        }
      }
    } catch (SQLException | RuntimeException e) {
      if (run != null) {
        run.fail(e);
      }
      throw e instanceof SQLException failure ? failure : SqlState.INTERNAL.error(e.toString(), e);
    }
    if (run != null) {
      run.succeed();
    }
  }

  private static void count(Result result, Run run) {
    Statistics statistics = result.statistics();
    if (result instanceof Result.Count count) {
      run.addRowsWritten(count.rows());
    } else {
      run.addRowsRead(Objects.requireNonNullElse(statistics.totalRows(), 0L));
    }
    run.addBytesRead(Objects.requireNonNullElse(statistics.bytesProcessed(), 0L));
    run.addBytesBilled(Objects.requireNonNullElse(statistics.bytesBilled(), 0L));
    Optional.ofNullable(statistics.jobId()).ifPresent(run::addJob);
  }

  private static boolean mayRetry(SQLException failure, @Nullable ScheduledStatement statement) {
    if (statement != null && SqlState.OUTCOME_UNKNOWN.matches(failure)) {
      return statement.isRepeatable();
    }
    boolean passing =
        (failure instanceof SQLTransientException && !(failure instanceof SQLTimeoutException))
            || SqlState.CANNOT_CONNECT.matches(failure);
    return passing && (statement == null || statement.isAtomic() || statement.isRepeatable());
  }

  private Run start(Schedule schedule, Instant runTime, Cancellation cancellation)
      throws SQLException {
    Optional<ScheduledRun> occasion = Optional.of(new ScheduledRun(schedule.name(), runTime));
    return services
        .state()
        .runs()
        .start(
            null,
            shown(schedule.definition().statement()),
            schedule.owner(),
            occasion,
            cancellation);
  }

  private ScheduledStatement read(String sql, Caller caller) throws SQLException {
    return new ScheduledStatement(
        sql, ScheduledStatement.isCall(sql) ? services.procedures().validate(sql, caller) : null);
  }

  private Session open(String user, Map<String, String> properties) throws SQLException {
    return Session.open(services, login(user), settings, properties);
  }

  /** A home that has never been served has no users yet, only its owner. */
  private Login login(String user) {
    return user.equals(User.ADMIN) && !Files.exists(home.usersFile())
        ? Login.owner(ADDRESS)
        : Login.user(user, ADDRESS);
  }
}
