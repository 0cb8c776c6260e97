package dev.bqgate.conformance.jdbc;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps the JDBC suite in a dataset of its own, since it may run on a real project. */
public final class Suite {
  public static final String DATASET = "bqgate_suite_" + Long.toHexString(new Random().nextLong());

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final Set<String> CREATED = new HashSet<>();

  private Suite() {}

  /** A URL with the suite's dataset as its default, and any more settings. */
  public static String url(Access access, String... settings) {
    return inDataset(access.url(), settings);
  }

  /** For another process, which cannot share this one's embedded home. */
  public static String urlForChild(Access access, String... settings) {
    return inDataset(
        access == Access.EMBEDDED ? Shared.embeddedUrl(Scratch.folder()) : access.url(), settings);
  }

  public static Connection connect(Access access, String... settings) throws SQLException {
    return DriverManager.getConnection(url(access, settings));
  }

  /** A name that no other test uses. */
  public static String unique(String stem) {
    return stem + NAMES.incrementAndGet();
  }

  /** Creates and fills a dataset the first time, and drops it when the JVM exits. */
  static synchronized void require(String dataset, String... contents) {
    if (!CREATED.add(dataset)) {
      return;
    }
    try {
      Connection owner = Access.DIRECT.connect();
      Sql.execute(owner, "CREATE SCHEMA " + dataset);
      Scratch.closeOnExit(() -> Sql.execute(owner, "DROP SCHEMA " + dataset + " CASCADE"));
      Sql.execute(owner, contents);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String inDataset(String url, String... settings) {
    require(DATASET);
    return url + ";DefaultDataset=" + DATASET + ";" + String.join(";", settings);
  }
}
