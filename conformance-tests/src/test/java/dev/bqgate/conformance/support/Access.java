package dev.bqgate.conformance.support;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** The three ways in which the driver reaches BigQuery. */
public enum Access {
  DIRECT,
  REMOTE,
  EMBEDDED;

  /** Complete, with any user and password. More keys can follow, as {@code ;Key=value}. */
  public String url() {
    return switch (this) {
      case DIRECT -> Shared.bigQueryUrl();
      case REMOTE -> Shared.gateway().url();
      case EMBEDDED -> Shared.embeddedUrl();
    };
  }

  public Connection connect() throws SQLException {
    return connect("");
  }

  /** Connects with further keys, written as {@code Key=value;Key=value}. */
  public Connection connect(String keys) throws SQLException {
    return DriverManager.getConnection(url() + ";" + keys);
  }
}
