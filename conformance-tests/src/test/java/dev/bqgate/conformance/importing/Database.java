package dev.bqgate.conformance.importing;

import dev.bqgate.conformance.support.Postgres;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** The attached databases that imports are tested on. HSQLDB stands for any other JDBC driver. */
enum Database {
  H2,
  POSTGRESQL,
  HSQLDB;

  private static final AtomicInteger COUNT = new AtomicInteger();

  /** The URL of a new, empty database. */
  String create() throws SQLException {
    String name = "imports" + COUNT.incrementAndGet();
    return switch (this) {
      case H2 -> "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
      case POSTGRESQL -> Postgres.shared().newDatabase();
      case HSQLDB -> "jdbc:hsqldb:mem:" + name + ";hsqldb.tx=mvcc;user=SA";
    };
  }
}
