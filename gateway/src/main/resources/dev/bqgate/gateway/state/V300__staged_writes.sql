-- One row for each write to BigQuery that has not been cleaned up. The job is named here before it
-- is sent. What the write will have achieved waits under its write_id, in export_watermarks and in
-- loaded_files, until the job's outcome is known.
CREATE TABLE IF NOT EXISTS staged_writes (
  write_id VARCHAR PRIMARY KEY,
  started_at TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  owner VARCHAR NOT NULL,
  service_account VARCHAR,
  target VARCHAR NOT NULL,
  lock_name VARCHAR,
  staging_table VARCHAR NOT NULL,
  staging_object VARCHAR,
  job_project VARCHAR,
  job_location VARCHAR,
  job_id VARCHAR,
  run_id VARCHAR,
  rows_written BIGINT,
  watermark_name VARCHAR,
  settled BOOLEAN DEFAULT FALSE NOT NULL
);

-- The files that transfers have loaded. write_id is empty once the load is known to be committed.
CREATE TABLE IF NOT EXISTS loaded_files (
  target VARCHAR NOT NULL,
  uri VARCHAR NOT NULL,
  write_id VARCHAR NOT NULL,
  generation BIGINT NOT NULL,
  deletable BOOLEAN NOT NULL,
  target_version VARCHAR NOT NULL,
  PRIMARY KEY (target, uri, write_id)
);
CREATE INDEX IF NOT EXISTS loaded_files_write ON loaded_files (write_id);

-- Whether each transfer that has run was given an encryption key.
CREATE TABLE IF NOT EXISTS transfers (
  source VARCHAR NOT NULL,
  target VARCHAR NOT NULL,
  encrypted BOOLEAN NOT NULL,
  PRIMARY KEY (source, target)
);
