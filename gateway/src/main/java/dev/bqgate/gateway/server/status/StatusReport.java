package dev.bqgate.gateway.server.status;

import dev.bqgate.gateway.Gateway;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.access.User;
import dev.bqgate.gateway.state.RunRecord;
import dev.bqgate.gateway.state.Tables;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contents of the status page. An admin sees everyone's activity, and others their own. */
record StatusReport(Gateway gateway, User viewer) {
  private static final int MOST_RUNS = 50;
  private static final int MOST_ROWS = 500;
  private static final int LONGEST_CELL = 300;

  Html render() throws SQLException {
    return Html.of(
        "<header><h1>bqgate</h1><p>%s (%s) · %s UTC</p></header>%s",
        viewer.name(),
        viewer.role(),
        Figures.time(now()),
        Html.join(Stream.of(statements(), runs(), schedules(), watermarks(), usage())));
  }

  private Html statements() {
    List<Html> rows =
        gateway.services().activity().statements().stream()
            .filter(statement -> maySee(statement.user()))
            .map(
                statement ->
                    row(
                        statement.user(),
                        Figures.time(statement.startedAt()),
                        Figures.duration(statement.elapsed()),
                        statement.route(),
                        Figures.count(statement.rows()),
                        code(statement.text())))
            .toList();
    return section(
        "statements",
        "Running statements",
        table(rows, "User", "Started", "Time", "Route", "Rows", "SQL"));
  }

  private Html runs() throws SQLException {
    List<RunRecord> runs = select("runs", "started_at DESC", MOST_RUNS, RunRecord::read);
    Html charts =
        runs.isEmpty()
            ? Html.of("")
            : Html.of(
                "<div class=\"charts\">%s%s</div>",
                new RunChart("Rows written", RunRecord::rowsWritten, Figures::count).draw(runs),
                new RunChart(
                        "Duration",
                        run -> duration(run).toMillis(),
                        millis -> Figures.duration(Duration.ofMillis(millis)))
                    .draw(runs));
    List<Html> rows = runs.stream().map(this::runRow).toList();
    Html table =
        table(
            rows,
            "Started",
            "Status",
            "User",
            "Procedure",
            "Target",
            "Schedule",
            "Rows",
            "Time",
            "Error");
    return section("runs", "Run history", Html.of("%s%s", charts, table));
  }

  private Html runRow(RunRecord run) {
    String status = run.status().label();
    return row(
        Figures.time(run.startedAt()),
        Html.of("<span class=\"%s\" title=\"%s\">%s</span>", status, run.id(), status),
        run.owner(),
        run.procedure(),
        run.target(),
        run.schedule(),
        Figures.count(run.rowsWritten()),
        Figures.duration(duration(run)),
        code(run.error()));
  }

  private Duration duration(RunRecord run) {
    return Duration.between(run.startedAt(), Objects.requireNonNullElse(run.finishedAt(), now()));
  }

  private Html schedules() throws SQLException {
    List<Html> rows =
        select(
            "schedules",
            "name",
            MOST_ROWS,
            schedule ->
                row(
                    schedule.getString("name"),
                    schedule.getString("owner"),
                    schedule.getString("schedule"),
                    schedule.getBoolean("paused")
                        ? "paused"
                        : Figures.time(Tables.instant(schedule, "next_run_time")),
                    schedule.getString("last_status"),
                    code(schedule.getString("statement"))));
    return section(
        "schedules",
        "Schedules",
        table(rows, "Name", "User", "When", "Next run", "Last run", "SQL"));
  }

  private Html watermarks() throws SQLException {
    List<Html> rows =
        select(
            "watermarks",
            "target",
            MOST_ROWS,
            mark ->
                row(
                    mark.getString("target"),
                    mark.getString("source"),
                    mark.getString("incremental_columns"),
                    code(mark.getString("watermark")),
                    Figures.time(Tables.instant(mark, "updated_at"))));
    return section(
        "watermarks",
        "Watermarks",
        table(rows, "Target", "Source", "Columns", "Position", "Updated"));
  }

  private Html usage() throws SQLException {
    List<Html> rows =
        gateway.usage().totals().stream()
            .filter(total -> maySee(total.user()))
            .map(t -> row(t.user(), Figures.bytes(t.today()), Figures.bytes(t.month())))
            .toList();
    return section("usage", "Bytes billed or read", table(rows, "User", "Today", "Last 30 days"));
  }

  private <T> List<T> select(String relation, String order, int most, Tables.RowReader<T> reader)
      throws SQLException {
    String sql =
        "SELECT * FROM %s WHERE ? OR owner = ? ORDER BY %s LIMIT %d"
            .formatted(relation, order, most);
    return gateway.services().state().tables().query(sql, reader, isAdmin(), viewer.name());
  }

  private boolean maySee(String owner) {
    return isAdmin() || viewer.name().equals(owner);
  }

  private boolean isAdmin() {
    return viewer.role().includes(Role.ADMIN);
  }

  private Instant now() {
    return gateway.services().clock().instant();
  }

  private static Html section(String id, String title, Html content) {
    return Html.of("<section id=\"%s\"><h2>%s</h2>%s</section>", id, title, content);
  }

  private static Html table(List<Html> rows, String... headings) {
    if (rows.isEmpty()) {
      return Html.of("<p>None.</p>");
    }
    return Html.of(
        "<table><thead><tr>%s</tr></thead><tbody>%s</tbody></table>",
        Html.join(Stream.of(headings).map(heading -> Html.of("<th>%s</th>", heading))),
        Html.join(rows.stream()));
  }

  private static Html row(@Nullable Object... cells) {
    return Html.of(
        "<tr>%s</tr>", Html.join(Arrays.stream(cells).map(cell -> Html.of("<td>%s</td>", cell))));
  }

  private static Html code(@Nullable String text) {
    boolean tooLong = text != null && text.length() > LONGEST_CELL;
    return Html.of(
        "<code>%s</code>", text != null && tooLong ? text.substring(0, LONGEST_CELL) + "…" : text);
  }
}
