package dev.bqgate.gateway.transfer.staging;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.DmlStatistics;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobStatistics2;

/** What a statement did to its table. All are zero for a job that is no DML. */
public record RowChanges(long inserted, long updated, long deleted) {
  public static RowChanges of(Job job) {
    JobStatistics2 query = job.getStatistics() == null ? null : job.getStatistics().getQuery();
    DmlStatistics counts =
        query == null || query.getDmlStats() == null ? new DmlStatistics() : query.getDmlStats();
    return new RowChanges(
        requireNonNullElse(counts.getInsertedRowCount(), 0L),
        requireNonNullElse(counts.getUpdatedRowCount(), 0L),
        requireNonNullElse(counts.getDeletedRowCount(), 0L));
  }
}
