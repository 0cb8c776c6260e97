package dev.bqgate.sandbox.fault;

/** The calls that the sandbox serves, named as in Google's API references. */
public enum Call {
  PROJECTS_LIST,
  DATASETS_LIST,
  DATASETS_GET,
  DATASETS_INSERT,
  /** Both {@code datasets.patch} and {@code datasets.update}. */
  DATASETS_PATCH,
  DATASETS_DELETE,
  TABLES_LIST,
  TABLES_GET,
  TABLES_INSERT,
  /** Both {@code tables.patch} and {@code tables.update}. */
  TABLES_PATCH,
  TABLES_DELETE,
  TABLEDATA_LIST,
  TABLEDATA_INSERT_ALL,
  ROUTINES_LIST,
  ROUTINES_GET,
  ROW_ACCESS_POLICIES_LIST,
  JOBS_QUERY,
  JOBS_INSERT,
  /** A {@code jobs.insert} with data: a whole multipart upload, or the start of a resumable one. */
  JOBS_UPLOAD,
  /** One chunk of a load job's resumable upload, or a question about its progress. */
  JOBS_UPLOAD_CHUNK,
  JOBS_GET,
  JOBS_LIST,
  JOBS_CANCEL,
  JOBS_DELETE,
  JOBS_GET_QUERY_RESULTS,
  /**
   * Not a request but the run of a job, whichever call created it; its body is the Job resource. A
   * hold or a delay keeps the job RUNNING, where a cancel or a timeout ends it. A failure becomes
   * its {@code errorResult}.
   */
  JOB_RUN,

  CREATE_READ_SESSION,
  READ_ROWS,
  SPLIT_READ_STREAM,

  CREATE_WRITE_STREAM,
  GET_WRITE_STREAM,
  /** One request on an AppendRows connection. */
  APPEND_ROWS,
  FLUSH_ROWS,
  FINALIZE_WRITE_STREAM,
  BATCH_COMMIT_WRITE_STREAMS,

  BUCKETS_LIST,
  BUCKETS_GET,
  BUCKETS_INSERT,
  BUCKETS_DELETE,
  NOTIFICATIONS_INSERT,
  OBJECTS_LIST,
  OBJECTS_GET,
  OBJECTS_DOWNLOAD,
  /** A whole media or multipart upload, or the start of a resumable one. */
  OBJECTS_INSERT,
  OBJECTS_UPLOAD_CHUNK,
  /** Both {@code objects.copy} and {@code objects.rewrite}. */
  OBJECTS_COPY,
  OBJECTS_PATCH,
  OBJECTS_DELETE,
  /** A Cloud Storage batch. Each call inside it is logged, and can fail, under its own name too. */
  STORAGE_BATCH,

  TOPICS_CREATE,
  TOPICS_GET,
  TOPICS_PUBLISH,
  SUBSCRIPTIONS_CREATE,
  SUBSCRIPTIONS_GET,
  SUBSCRIPTIONS_PULL,
  SUBSCRIPTIONS_ACKNOWLEDGE,
  SUBSCRIPTIONS_MODIFY_ACK_DEADLINE
}
