-- H2 2.5.252;
;
CREATE USER IF NOT EXISTS "" PASSWORD '' ADMIN;
CREATE SCHEMA IF NOT EXISTS "bqgate" AUTHORIZATION "";
CREATE CACHED TABLE "bqgate"."format_versions"(
    "installed_rank" INTEGER NOT NULL,
    "version" CHARACTER VARYING(50),
    "description" CHARACTER VARYING(200) NOT NULL,
    "type" CHARACTER VARYING(20) NOT NULL,
    "script" CHARACTER VARYING(1000) NOT NULL,
    "checksum" INTEGER,
    "installed_by" CHARACTER VARYING(100) NOT NULL,
    "installed_on" TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "execution_time" INTEGER NOT NULL,
    "success" BOOLEAN NOT NULL
);
ALTER TABLE "bqgate"."format_versions" ADD CONSTRAINT "bqgate"."format_versions_pk" PRIMARY KEY("installed_rank");
-- 7 +/- SELECT COUNT(*) FROM bqgate.format_versions;
INSERT INTO "bqgate"."format_versions" VALUES
(-1, NULL, '<< Flyway Schema History table created >>', 'TABLE', '', NULL, '', TIMESTAMP '2027-01-02 13:12:12.688396', 0, TRUE),
(0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"bqgate"', NULL, '', TIMESTAMP '2027-01-02 13:12:12.75679', 0, TRUE),
(1, '100', 'runs and watermarks', 'SQL', 'V100__runs_and_watermarks.sql', -1079372966, '', TIMESTAMP '2027-01-02 13:12:12.849751', 41, TRUE),
(2, '101', 'import leftovers', 'SQL', 'V101__import_leftovers.sql', 1885034150, '', TIMESTAMP '2027-01-02 13:12:12.921659', 29, TRUE),
(3, '200', 'usage', 'SQL', 'V200__usage.sql', -1990042098, '', TIMESTAMP '2027-01-02 13:12:12.951699', 13, TRUE),
(4, '300', 'staged writes', 'SQL', 'V300__staged_writes.sql', 1917791650, '', TIMESTAMP '2027-01-02 13:12:12.996002', 19, TRUE),
(5, '400', 'schedules', 'SQL', 'V400__schedules.sql', -9861947, '', TIMESTAMP '2027-01-02 13:12:13.053209', 29, TRUE);
CREATE INDEX "bqgate"."format_versions_s_idx" ON "bqgate"."format_versions"("success" NULLS FIRST);
CREATE CACHED TABLE "bqgate"."run_history"(
    "run_id" CHARACTER VARYING NOT NULL,
    "status" CHARACTER VARYING NOT NULL,
    "procedure_name" CHARACTER VARYING,
    "target" CHARACTER VARYING,
    "owner" CHARACTER VARYING NOT NULL,
    "schedule" CHARACTER VARYING,
    "run_time" TIMESTAMP(6) WITH TIME ZONE,
    "started_at" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "finished_at" TIMESTAMP(6) WITH TIME ZONE,
    "rows_read" BIGINT DEFAULT 0 NOT NULL,
    "rows_written" BIGINT DEFAULT 0 NOT NULL,
    "bytes_read" BIGINT DEFAULT 0 NOT NULL,
    "bytes_billed" BIGINT DEFAULT 0 NOT NULL,
    "progress" CHARACTER VARYING,
    "job_ids" CHARACTER VARYING,
    "notes" CHARACTER VARYING,
    "error" CHARACTER VARYING,
    "statement" CHARACTER VARYING NOT NULL,
    "cancel_requested" BOOLEAN DEFAULT FALSE NOT NULL
);
ALTER TABLE "bqgate"."run_history" ADD CONSTRAINT "bqgate"."CONSTRAINT_6" PRIMARY KEY("run_id");
-- 1 +/- SELECT COUNT(*) FROM bqgate.run_history;
INSERT INTO "bqgate"."run_history" VALUES
('20260701_090000_fe7e0043ac85', 'succeeded', 'import_table', 'local.orders', 'admin', NULL, NULL, TIMESTAMP WITH TIME ZONE '2026-07-01 09:00:00+00', TIMESTAMP WITH TIME ZONE '2026-07-01 09:00:00+00', 2, 2, 16, 0, NULL, NULL, NULL, NULL, 'CALL bqgate.import_table(source => ''sales.orders'', target => ''local.orders'', incremental_columns => ''id'')', FALSE);
CREATE INDEX "bqgate"."run_history_status" ON "bqgate"."run_history"("status" NULLS FIRST);
CREATE INDEX "bqgate"."run_history_finished" ON "bqgate"."run_history"("finished_at" NULLS FIRST);
CREATE INDEX "bqgate"."run_history_schedule" ON "bqgate"."run_history"("schedule" NULLS FIRST, "started_at" NULLS FIRST);
CREATE FORCE VIEW "bqgate"."runs"("run_id", "status", "procedure_name", "target", "owner", "schedule", "run_time", "started_at", "finished_at", "rows_read", "rows_written", "bytes_read", "bytes_billed", "progress", "job_ids", "notes", "error", "statement") AS
SELECT
    "run_id",
    "status",
    "procedure_name",
    "target",
    "owner",
    "schedule",
    "run_time",
    "started_at",
    "finished_at",
    "rows_read",
    "rows_written",
    "bytes_read",
    "bytes_billed",
    "progress",
    "job_ids",
    "notes",
    "error",
    "statement"
FROM "bqgate"."run_history";
CREATE CACHED TABLE "bqgate"."watermarks"(
    "target" CHARACTER VARYING NOT NULL,
    "watermark_name" CHARACTER VARYING NOT NULL,
    "direction" CHARACTER VARYING NOT NULL,
    "source" CHARACTER VARYING NOT NULL,
    "incremental_columns" CHARACTER VARYING NOT NULL,
    "watermark" CHARACTER VARYING,
    "remembered_rows" BIGINT NOT NULL,
    "updated_at" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "owner" CHARACTER VARYING NOT NULL
);
ALTER TABLE "bqgate"."watermarks" ADD CONSTRAINT "bqgate"."CONSTRAINT_7" PRIMARY KEY("target", "watermark_name");
-- 1 +/- SELECT COUNT(*) FROM bqgate.watermarks;
INSERT INTO "bqgate"."watermarks" VALUES
('local.orders', '', 'import', 'sandbox.sales.orders', 'id', '2', 1, TIMESTAMP WITH TIME ZONE '2026-07-01 09:00:00+00', 'admin');
CREATE CACHED TABLE "bqgate"."imported_columns"(
    "target" CHARACTER VARYING NOT NULL,
    "watermark_name" CHARACTER VARYING NOT NULL,
    "column_name" CHARACTER VARYING NOT NULL,
    "source_type" CHARACTER VARYING NOT NULL,
    "target_type" CHARACTER VARYING NOT NULL
);
ALTER TABLE "bqgate"."imported_columns" ADD CONSTRAINT "bqgate"."CONSTRAINT_F" PRIMARY KEY("target", "watermark_name", "column_name");
-- 1 +/- SELECT COUNT(*) FROM bqgate.imported_columns;
INSERT INTO "bqgate"."imported_columns" VALUES
('local.orders', '', 'id', 'INT64', 'BIGINT');
CREATE CACHED TABLE "bqgate"."export_watermarks"(
    "feed" CHARACTER VARYING NOT NULL,
    "part" INTEGER NOT NULL,
    "content" CHARACTER VARYING NOT NULL
);
ALTER TABLE "bqgate"."export_watermarks" ADD CONSTRAINT "bqgate"."CONSTRAINT_3" PRIMARY KEY("feed", "part");
-- 0 +/- SELECT COUNT(*) FROM bqgate.export_watermarks;
CREATE CACHED TABLE "bqgate"."import_leftovers"(
    "run_id" CHARACTER VARYING NOT NULL,
    "name" CHARACTER VARYING NOT NULL,
    "owner" CHARACTER VARYING NOT NULL,
    "endpoint" CHARACTER VARYING NOT NULL,
    "job_project" CHARACTER VARYING NOT NULL,
    "job_location" CHARACTER VARYING,
    "job_id" CHARACTER VARYING NOT NULL
);
ALTER TABLE "bqgate"."import_leftovers" ADD CONSTRAINT "bqgate"."CONSTRAINT_F7" PRIMARY KEY("run_id", "name");
-- 0 +/- SELECT COUNT(*) FROM bqgate.import_leftovers;
CREATE CACHED TABLE "bqgate"."byte_usage"(
    "owner" CHARACTER VARYING NOT NULL,
    "usage_date" DATE NOT NULL,
    "bytes" BIGINT NOT NULL
);
ALTER TABLE "bqgate"."byte_usage" ADD CONSTRAINT "bqgate"."CONSTRAINT_32" PRIMARY KEY("owner", "usage_date");
-- 1 +/- SELECT COUNT(*) FROM bqgate.byte_usage;
INSERT INTO "bqgate"."byte_usage" VALUES
('admin', DATE '2026-07-01', 16);
CREATE CACHED TABLE "bqgate"."staged_writes"(
    "write_id" CHARACTER VARYING NOT NULL,
    "started_at" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "owner" CHARACTER VARYING NOT NULL,
    "service_account" CHARACTER VARYING,
    "target" CHARACTER VARYING NOT NULL,
    "lock_name" CHARACTER VARYING,
    "staging_table" CHARACTER VARYING NOT NULL,
    "staging_object" CHARACTER VARYING,
    "job_project" CHARACTER VARYING,
    "job_location" CHARACTER VARYING,
    "job_id" CHARACTER VARYING,
    "run_id" CHARACTER VARYING,
    "rows_written" BIGINT,
    "watermark_name" CHARACTER VARYING,
    "settled" BOOLEAN DEFAULT FALSE NOT NULL
);
ALTER TABLE "bqgate"."staged_writes" ADD CONSTRAINT "bqgate"."CONSTRAINT_D" PRIMARY KEY("write_id");
-- 0 +/- SELECT COUNT(*) FROM bqgate.staged_writes;
CREATE CACHED TABLE "bqgate"."loaded_files"(
    "target" CHARACTER VARYING NOT NULL,
    "uri" CHARACTER VARYING NOT NULL,
    "write_id" CHARACTER VARYING NOT NULL,
    "generation" BIGINT NOT NULL,
    "deletable" BOOLEAN NOT NULL,
    "target_version" CHARACTER VARYING NOT NULL
);
ALTER TABLE "bqgate"."loaded_files" ADD CONSTRAINT "bqgate"."CONSTRAINT_9" PRIMARY KEY("target", "uri", "write_id");
-- 0 +/- SELECT COUNT(*) FROM bqgate.loaded_files;
CREATE INDEX "bqgate"."loaded_files_write" ON "bqgate"."loaded_files"("write_id" NULLS FIRST);
CREATE CACHED TABLE "bqgate"."transfers"(
    "source" CHARACTER VARYING NOT NULL,
    "target" CHARACTER VARYING NOT NULL,
    "encrypted" BOOLEAN NOT NULL
);
ALTER TABLE "bqgate"."transfers" ADD CONSTRAINT "bqgate"."CONSTRAINT_3E" PRIMARY KEY("source", "target");
-- 0 +/- SELECT COUNT(*) FROM bqgate.transfers;
CREATE CACHED TABLE "bqgate"."schedule_definitions"(
    "name" CHARACTER VARYING NOT NULL,
    "owner" CHARACTER VARYING NOT NULL,
    "definition" CHARACTER VARYING NOT NULL,
    "properties" CHARACTER VARYING NOT NULL,
    "schedule" CHARACTER VARYING NOT NULL,
    "timezone" CHARACTER VARYING NOT NULL,
    "shown_statement" CHARACTER VARYING NOT NULL,
    "created_at" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "paused" BOOLEAN DEFAULT FALSE NOT NULL,
    "next_run_time" TIMESTAMP(6) WITH TIME ZONE,
    "failures" INTEGER DEFAULT 0 NOT NULL,
    "not_before" TIMESTAMP(6) WITH TIME ZONE
);
ALTER TABLE "bqgate"."schedule_definitions" ADD CONSTRAINT "bqgate"."CONSTRAINT_5" PRIMARY KEY("name");
-- 1 +/- SELECT COUNT(*) FROM bqgate.schedule_definitions;
INSERT INTO "bqgate"."schedule_definitions" VALUES
('nightly', 'admin', '{"schedule":"10 0 * * *","statement":"SELECT 1","name":"nightly"}', '{}', '10 0 * * *', 'UTC', 'SELECT 1', TIMESTAMP WITH TIME ZONE '2026-07-01 09:00:00+00', FALSE, TIMESTAMP WITH TIME ZONE '2026-07-02 00:10:00+00', 0, NULL);
CREATE CACHED TABLE "bqgate"."schedule_queue"(
    "schedule" CHARACTER VARYING NOT NULL,
    "run_time" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "started_at" TIMESTAMP(6) WITH TIME ZONE
);
ALTER TABLE "bqgate"."schedule_queue" ADD CONSTRAINT "bqgate"."CONSTRAINT_1C" PRIMARY KEY("schedule", "run_time");
-- 0 +/- SELECT COUNT(*) FROM bqgate.schedule_queue;
CREATE CACHED TABLE "bqgate"."scheduled_tasks"(
    "task_name" CHARACTER VARYING NOT NULL,
    "task_instance" CHARACTER VARYING NOT NULL,
    "task_data" BINARY VARYING,
    "execution_time" TIMESTAMP(6) WITH TIME ZONE NOT NULL,
    "picked" BOOLEAN NOT NULL,
    "picked_by" CHARACTER VARYING,
    "last_success" TIMESTAMP(6) WITH TIME ZONE,
    "last_failure" TIMESTAMP(6) WITH TIME ZONE,
    "consecutive_failures" INTEGER,
    "last_heartbeat" TIMESTAMP(6) WITH TIME ZONE,
    "version" BIGINT NOT NULL
);
ALTER TABLE "bqgate"."scheduled_tasks" ADD CONSTRAINT "bqgate"."CONSTRAINT_4" PRIMARY KEY("task_name", "task_instance");
-- 1 +/- SELECT COUNT(*) FROM bqgate.scheduled_tasks;
INSERT INTO "bqgate"."scheduled_tasks" VALUES
('schedule', 'nightly', NULL, TIMESTAMP WITH TIME ZONE '2026-07-02 00:10:00+00', FALSE, NULL, NULL, NULL, NULL, NULL, 1);
CREATE INDEX "bqgate"."scheduled_tasks_due" ON "bqgate"."scheduled_tasks"("execution_time" NULLS FIRST);
CREATE FORCE VIEW "bqgate"."schedules"("name", "owner", "schedule", "timezone", "paused", "next_run_time", "queued_runs", "last_run_id", "last_run_time", "last_status", "statement", "created_at") AS
SELECT
    "d"."name",
    "d"."owner",
    "d"."schedule",
    "d"."timezone",
    "d"."paused",
    CASE WHEN "d"."paused" = FALSE THEN "d"."next_run_time" END AS "next_run_time",
    (SELECT
        COUNT(*)
    FROM "bqgate"."schedule_queue" "q"
    WHERE "q"."schedule" = "d"."name") AS "queued_runs",
    "r"."run_id" AS "last_run_id",
    "r"."run_time" AS "last_run_time",
    "r"."status" AS "last_status",
    "d"."shown_statement" AS "statement",
    "d"."created_at"
FROM "bqgate"."schedule_definitions" "d"
LEFT OUTER JOIN "bqgate"."run_history" "r"
    ON "r"."run_id" = (SELECT
    "h"."run_id"
FROM "bqgate"."run_history" "h"
WHERE ("h"."schedule" = "d"."name")
    AND ("h"."started_at" >= "d"."created_at")
ORDER BY "h"."started_at" DESC, "h"."run_time" DESC
FETCH FIRST ROW ONLY);
ALTER TABLE "bqgate"."schedule_queue" ADD CONSTRAINT "bqgate"."CONSTRAINT_1" FOREIGN KEY("schedule") REFERENCES "bqgate"."schedule_definitions"("name") ON DELETE CASCADE NOCHECK;
