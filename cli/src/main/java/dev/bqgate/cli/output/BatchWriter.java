package dev.bqgate.cli.output;

import dev.bqgate.driver.batch.Batch;
import java.io.IOException;

interface BatchWriter {
  void write(Batch batch) throws IOException;

  /** Called after the last batch, and not after a failure. */
  void finish() throws IOException;
}
