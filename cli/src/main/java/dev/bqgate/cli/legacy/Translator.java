package dev.bqgate.cli.legacy;

import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.driver.BqgateDriver;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.jdbc.BqgateConnection;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates with schemas from one place. A refusal is an outcome; any other failure is thrown. */
public interface Translator extends AutoCloseable {
  Outcome query(String sql, boolean flatten) throws SQLException;

  /** By the name of the view, in dependency order. */
  Map<String, Outcome> views(String dataset) throws SQLException;

  @Override
  void close() throws SQLException;

  /** Without schemas, it infers them. */
  static Translator offline(@Nullable Schemas schemas) {
    return new LocalTranslator(schemas, null);
  }

  /** Asks BigQuery for schemas, or has the gateway translate, which holds the credentials. */
  static Translator connected(Settings settings) throws SQLException {
    return settings.mode() == Settings.Mode.DIRECT
        ? new LocalTranslator(null, BigQueryClient.open(settings))
        : new GatewayTranslator(
            BqgateConnection.over(BqgateDriver.openBackend(settings), settings));
  }
}
