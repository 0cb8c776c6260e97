package dev.bqgate.driver.jdbc.support;

import java.sql.SQLWarning;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** The warnings of a connection or a statement, each message once. */
public final class Warnings {
  private final Set<String> messages = new CopyOnWriteArraySet<>();

  public void addAll(List<String> more) {
    messages.addAll(more);
  }

  public void clear() {
    messages.clear();
  }

  /** The first warning, with the rest chained to it. */
  public @Nullable SQLWarning first() {
    SQLWarning first = null;
    for (String message : messages) {
      SQLWarning warning = new SQLWarning(message, "01000");
      if (first == null) {
        first = warning;
      } else {
        first.setNextWarning(warning);
      }
    }
    return first;
  }
}
