package dev.bqgate.cli.output;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.batch.ArrowWriter;
import dev.bqgate.driver.batch.Batch;
import dev.bqgate.driver.batch.BatchStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.List;

/** The forms in which commands print rows. */
public enum Format {
  TABLE,
  CSV,
  JSON,
  ARROW;

  /**
   * Writes and flushes every row, and closes neither the rows nor the stream.
   *
   * @param raw whether CSV leaves alone the text that a spreadsheet would take for a formula
   */
  public void write(BatchStream rows, OutputStream out, boolean raw)
      throws SQLException, IOException {
    BatchWriter writer =
        switch (this) {
          case TABLE -> new TableWriter(out, rows.fields());
          case CSV -> new CsvBatchWriter(out, rows.fields(), raw);
          case JSON -> new JsonLinesWriter(out, rows.fields());
          case ARROW -> arrow(out, rows.fields());
        };
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      writer.write(batch);
    }
    writer.finish();
    out.flush();
  }

  private static BatchWriter arrow(OutputStream out, List<Field> fields) throws IOException {
    ArrowWriter arrow = new ArrowWriter(out, fields);
    arrow.writeSchema();
    return new BatchWriter() {
      @Override
      public void write(Batch batch) throws IOException {
        arrow.writeBatch(batch);
      }

      @Override
      public void finish() throws IOException {
        arrow.writeEnd();
      }
    };
  }
}
