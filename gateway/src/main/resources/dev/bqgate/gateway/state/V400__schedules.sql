-- definition holds the arguments of create_schedule, and properties the connection's settings, as JSON.
-- next_run_time is the first run time that has not been put in the queue yet.
CREATE TABLE IF NOT EXISTS schedule_definitions (
  name VARCHAR PRIMARY KEY,
  owner VARCHAR NOT NULL,
  definition VARCHAR NOT NULL,
  properties VARCHAR NOT NULL,
  schedule VARCHAR NOT NULL,
  timezone VARCHAR NOT NULL,
  shown_statement VARCHAR NOT NULL,
  created_at TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  paused BOOLEAN DEFAULT FALSE NOT NULL,
  next_run_time TIMESTAMP(6) WITH TIME ZONE,
  failures INTEGER DEFAULT 0 NOT NULL,
  not_before TIMESTAMP(6) WITH TIME ZONE
);

-- Runs that are due. One that has started_at and no living gateway was interrupted.
CREATE TABLE IF NOT EXISTS schedule_queue (
  schedule VARCHAR NOT NULL REFERENCES schedule_definitions (name) ON DELETE CASCADE,
  run_time TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  started_at TIMESTAMP(6) WITH TIME ZONE,
  PRIMARY KEY (schedule, run_time)
);

-- db-scheduler's own table, with a row for each schedule that has something to wait for.
CREATE TABLE IF NOT EXISTS scheduled_tasks (
  task_name VARCHAR NOT NULL,
  task_instance VARCHAR NOT NULL,
  task_data BYTEA,
  execution_time TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  picked BOOLEAN NOT NULL,
  picked_by VARCHAR,
  last_success TIMESTAMP(6) WITH TIME ZONE,
  last_failure TIMESTAMP(6) WITH TIME ZONE,
  consecutive_failures INTEGER,
  last_heartbeat TIMESTAMP(6) WITH TIME ZONE,
  version BIGINT NOT NULL,
  PRIMARY KEY (task_name, task_instance)
);
CREATE INDEX IF NOT EXISTS scheduled_tasks_due ON scheduled_tasks (execution_time);

CREATE OR REPLACE VIEW schedules AS
SELECT d.name, d.owner, d.schedule, d.timezone, d.paused,
  CASE WHEN NOT d.paused THEN d.next_run_time END AS next_run_time,
  (SELECT COUNT(*) FROM schedule_queue q WHERE q.schedule = d.name) AS queued_runs,
  r.run_id AS last_run_id, r.run_time AS last_run_time, r.status AS last_status,
  d.shown_statement AS statement, d.created_at
FROM schedule_definitions d
LEFT JOIN run_history r ON r.run_id = (
  SELECT h.run_id FROM run_history h WHERE h.schedule = d.name AND h.started_at >= d.created_at
  ORDER BY h.started_at DESC, h.run_time DESC FETCH FIRST 1 ROW ONLY);
