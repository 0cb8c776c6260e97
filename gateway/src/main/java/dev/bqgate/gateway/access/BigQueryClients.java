package dev.bqgate.gateway.access;

import dev.bqgate.driver.option.Option.Scope;
import dev.bqgate.driver.option.Settings;
import java.util.Map;

/** One client for each set of credentials and endpoints, opened when a statement first needs it. */
public final class BigQueryClients implements AutoCloseable {

  /** The settings that decide as whom, and where, BigQuery is called. */
  public static Map<String, String> identityOf(Settings settings) {
    return settings.given(Scope.OPERATOR, Scope.LOCAL);
  }

  @Override
  public void close() {}
}
