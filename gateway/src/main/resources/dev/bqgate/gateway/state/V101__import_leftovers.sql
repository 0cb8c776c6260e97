-- The temporary tables and Cloud Storage prefixes of imports that have not been removed yet.
CREATE TABLE IF NOT EXISTS import_leftovers (
  run_id VARCHAR NOT NULL,
  name VARCHAR NOT NULL,
  owner VARCHAR NOT NULL,
  endpoint VARCHAR NOT NULL,
  job_project VARCHAR NOT NULL,
  job_location VARCHAR,
  job_id VARCHAR NOT NULL,
  PRIMARY KEY (run_id, name)
);
