package dev.bqgate.driver.backend;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement produced: one result, or one for each statement of a script. */
public interface Results extends AutoCloseable {
  /** The next result, or null after the last. The caller closes the rows of each that it takes. */
  @Nullable Result next() throws SQLException;

  List<String> warnings();

  /** Frees the results that were not taken. */
  @Override
  void close();

  static Results of(Result result) {
    return of(result, List.of());
  }

  static Results of(Result result, List<String> warnings) {
    return new Results() {
      private @Nullable Result untaken = result;

      @Override
      public @Nullable Result next() {
        Result taken = untaken;
        untaken = null;
        return taken;
      }

      @Override
      public List<String> warnings() {
        return warnings;
      }

      @Override
      public void close() {
        if (next() instanceof Result.Rows rows) {
          rows.batches().close();
        }
      }
    };
  }
}
