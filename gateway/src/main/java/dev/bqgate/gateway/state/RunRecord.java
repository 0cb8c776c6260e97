package dev.bqgate.gateway.state;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of {@code bqgate.runs}. */
public record RunRecord(
    String id,
    RunStatus status,
    @Nullable String procedure,
    @Nullable String target,
    String owner,
    @Nullable String schedule,
    @Nullable Instant runTime,
    Instant startedAt,
    @Nullable Instant finishedAt,
    long rowsRead,
    long rowsWritten,
    long bytesRead,
    long bytesBilled,
    @Nullable String progress,
    @Nullable String jobIds,
    @Nullable String notes,
    @Nullable String error,
    String statement) {

  public static RunRecord read(ResultSet row) throws SQLException {
    return new RunRecord(
        row.getString("run_id"),
        RunStatus.ofLabel(row.getString("status")),
        row.getString("procedure_name"),
        row.getString("target"),
        row.getString("owner"),
        row.getString("schedule"),
        Tables.instant(row, "run_time"),
        requireNonNull(Tables.instant(row, "started_at")),
        Tables.instant(row, "finished_at"),
        row.getLong("rows_read"),
        row.getLong("rows_written"),
        row.getLong("bytes_read"),
        row.getLong("bytes_billed"),
        row.getString("progress"),
        row.getString("job_ids"),
        row.getString("notes"),
        row.getString("error"),
        row.getString("statement"));
  }
}
