-- Migrations run on H2 and on PostgreSQL. DDL commits on H2, so each statement can be repeated.

CREATE TABLE IF NOT EXISTS run_history (
  run_id VARCHAR PRIMARY KEY,
  status VARCHAR NOT NULL,
  procedure_name VARCHAR,
  target VARCHAR,
  owner VARCHAR NOT NULL,
  schedule VARCHAR,
  run_time TIMESTAMP(6) WITH TIME ZONE,
  started_at TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  finished_at TIMESTAMP(6) WITH TIME ZONE,
  rows_read BIGINT DEFAULT 0 NOT NULL,
  rows_written BIGINT DEFAULT 0 NOT NULL,
  bytes_read BIGINT DEFAULT 0 NOT NULL,
  bytes_billed BIGINT DEFAULT 0 NOT NULL,
  progress VARCHAR,
  job_ids VARCHAR,
  notes VARCHAR,
  error VARCHAR,
  statement VARCHAR NOT NULL,
  cancel_requested BOOLEAN DEFAULT FALSE NOT NULL
);
CREATE INDEX IF NOT EXISTS run_history_status ON run_history (status);
CREATE INDEX IF NOT EXISTS run_history_finished ON run_history (finished_at);
CREATE INDEX IF NOT EXISTS run_history_schedule ON run_history (schedule, started_at);

CREATE OR REPLACE VIEW runs AS
SELECT run_id, status, procedure_name, target, owner, schedule, run_time, started_at, finished_at,
  rows_read, rows_written, bytes_read, bytes_billed, progress, job_ids, notes, error, statement
FROM run_history;

-- A listing for people. An import's own watermark is in its target database, beside its rows.
CREATE TABLE IF NOT EXISTS watermarks (
  target VARCHAR NOT NULL,
  watermark_name VARCHAR NOT NULL,
  direction VARCHAR NOT NULL,
  source VARCHAR NOT NULL,
  incremental_columns VARCHAR NOT NULL,
  watermark VARCHAR,
  remembered_rows BIGINT NOT NULL,
  updated_at TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  owner VARCHAR NOT NULL,
  PRIMARY KEY (target, watermark_name)
);

-- The columns that each import last wrote, to tell a change of schema from a target's own columns.
CREATE TABLE IF NOT EXISTS imported_columns (
  target VARCHAR NOT NULL,
  watermark_name VARCHAR NOT NULL,
  column_name VARCHAR NOT NULL,
  source_type VARCHAR NOT NULL,
  target_type VARCHAR NOT NULL,
  PRIMARY KEY (target, watermark_name, column_name)
);

-- The watermarks of exports, in the layout that imports use in their target databases.
CREATE TABLE IF NOT EXISTS export_watermarks (
  feed VARCHAR NOT NULL,
  part INTEGER NOT NULL,
  content VARCHAR NOT NULL,
  PRIMARY KEY (feed, part)
);
