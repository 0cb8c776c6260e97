-- The bytes that each user was billed for, or read from tables, on each UTC day.
CREATE TABLE IF NOT EXISTS byte_usage (
  owner VARCHAR NOT NULL,
  usage_date DATE NOT NULL,
  bytes BIGINT NOT NULL,
  PRIMARY KEY (owner, usage_date)
);
