package dev.bqgate.driver;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;

/** Serves {@code jdbc:bqgate:embedded:} URLs. The gateway module provides it as a service. */
public interface EmbeddedGateway {
  /** A session on the gateway whose home the settings name. */
  Backend open(Settings settings) throws SQLException;
}
