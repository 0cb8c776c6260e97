-- An embedded connection may bring its own BigQuery, and no other knows what became of its jobs.
ALTER TABLE staged_writes ADD COLUMN IF NOT EXISTS endpoint VARCHAR DEFAULT '' NOT NULL;
