package dev.bqgate.conformance.volume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Checkout;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Shared;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The shaded driver holds back a result that is far larger than its heap. */
@Tag("heavy")
class SlowConsumerIT {
  private static final long ROWS = 10_000_000;
  private static final String QUERY =
      """
      SELECT high * 10000 + low AS id, CONCAT('a text that makes the rows outgrow the heap: ', CAST(low AS STRING)) AS text
      FROM UNNEST(GENERATE_ARRAY(0, 999)) AS high, UNNEST(GENERATE_ARRAY(0, 9999)) AS low""";

  @Test
  void tenMillionRowsArriveIn256Megabytes() throws Exception {
    String ownClasses = Reader.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    Command reader =
        Command.java(
            Checkout.driverJar() + File.pathSeparator + ownClasses,
            List.of("-Xmx256m"),
            Reader.class.getName(),
            Shared.bigQueryUrl(),
            QUERY);

    assertThat(reader.run().success().strip()).isEqualTo(ROWS + " distinct of " + ROWS);
  }

  static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) throws SQLException {
      BitSet ids = new BitSet();
      long count = 0;
      try (Connection connection = DriverManager.getConnection(arguments[0]);
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(arguments[1])) {
        while (rows.next()) {
          if (rows.getString(2).endsWith(" " + rows.getInt(1) % 10_000)) {
            ids.set(rows.getInt(1));
          }
          // Long stalls, in which a driver without a bound would fill the heap.
          if (count++ % 5_000_000 == 0) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(8));
          }
        }
      }
      System.out.println(ids.cardinality() + " distinct of " + count);
    }
  }
}
