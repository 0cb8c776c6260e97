package dev.bqgate.conformance.jdbc;

import dev.bqgate.conformance.support.Access;
import java.sql.Connection;
import java.sql.SQLException;

/** The two ways in which rows leave BigQuery, each forced for a result of a few rows. */
public enum Transfer {
  PAGES("EnableHighThroughputAPI=false;MaxResults=7"),
  STORAGE_READ(
      "MaxResults=1;HighThroughputMinTableSize=0;HighThroughputActivationRatio=0;UnsupportedHTAPIFallback=false");

  public final String settings;

  Transfer(String settings) {
    this.settings = settings;
  }

  Connection connect(Access access) throws SQLException {
    return Suite.connect(access, settings);
  }
}
