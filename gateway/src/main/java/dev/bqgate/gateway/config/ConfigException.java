package dev.bqgate.gateway.config;

import java.sql.SQLNonTransientException;
import org.jspecify.annotations.Nullable;

/** A mistake in the home or in one of its files. The message says where, and shows no secret. */
public final class ConfigException extends SQLNonTransientException {
  private static final long serialVersionUID = 1L;
  private static final String CONFIG_FILE_ERROR = "F0000";

  public ConfigException(String message) {
    this(message, null);
  }

  public ConfigException(String message, @Nullable Throwable cause) {
    super(message, CONFIG_FILE_ERROR, cause);
  }
}
