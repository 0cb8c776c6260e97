package dev.bqgate.gateway.schedule;

import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.dialect.syntax.StatementKind;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.gateway.procedure.Arguments;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has to be known of a schedule's statement to record it and to try it again.
 *
 * @param call its arguments, if it calls one of the gateway's procedures
 */
record ScheduledStatement(String sql, @Nullable Arguments call) {
  /** The arguments, by name, that make a data procedure give the same result when it runs twice. */
  private static final Map<String, String> SETTLING =
      Map.of(
          "incremental_columns", ".+",
          "incremental", "appends",
          "mode", "replace|replace_on_new_data|upsert",
          "table_action", "replace|recreate",
          "write_mode", "update|delete|update_then_insert|delete_then_insert",
          "write_disposition", "write_truncate");

  /** With the parameters {@code @run_time} and {@code @run_date}, where the text uses them. */
  Request request(Instant runTime) {
    List<Parameter> offered =
        List.of(
            new Parameter("run_time", SqlType.TIMESTAMP, runTime),
            new Parameter("run_date", SqlType.DATE, LocalDate.ofInstant(runTime, ZoneOffset.UTC)));
    Collection<String> used = SqlText.scan(sql).namedParameters();
    return Request.of(sql)
        .withParameters(
            offered.stream()
                .filter(each -> used.stream().anyMatch(name -> name.equalsIgnoreCase(each.name())))
                .toList());
  }

  boolean isTransfer() {
    return call != null && call.procedure().name().equals("transfer");
  }

  /** Whether running it puts a row in {@code bqgate.runs} by itself. */
  boolean recordsItself() {
    return call != null && call.procedure().isRun();
  }

  /** Whether a failure leaves nothing behind. A script keeps what its earlier statements did. */
  boolean isAtomic() {
    StatementKind kind = SqlText.scan(sql).kind();
    return call != null
        || kind == StatementKind.QUERY
        || kind == StatementKind.DML
        || kind == StatementKind.DDL;
  }

  /** Whether it can run again, and double no row, after a try that may have taken effect. */
  boolean isRepeatable() {
    if (call == null) {
      return SqlText.scan(sql).kind() == StatementKind.QUERY;
    }
    Map<String, String> given = call.texts();
    return isTransfer()
        || call.procedure().name().equals("extract_table")
        || (!given.containsKey("user_sql")
            && SETTLING.entrySet().stream()
                .anyMatch(
                    each ->
                        given.getOrDefault(each.getKey(), "").matches("(?is)" + each.getValue())));
  }
}
