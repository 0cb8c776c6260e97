package dev.bqgate.driver.option;

import java.util.List;
import java.util.function.Function;

/**
 * One row of the option table, {@link Options}.
 *
 * @param key the name in a URL, matched ignoring case
 * @param aliases other names that vendors' drivers use for it
 * @param defaultText the value that applies when none is given, empty if there is none
 * @param choices the accepted values, empty unless they are a closed set
 * @param secret whether the value must never be shown
 * @param parser reads a value, or throws {@link IllegalArgumentException} saying what it expects
 */
public record Option<T>(
    String key,
    List<String> aliases,
    String defaultText,
    List<String> choices,
    Scope scope,
    boolean secret,
    String help,
    Function<String, T> parser) {

  /** Who may set an option, and where it takes effect. */
  public enum Scope {
    /** Anyone, for a connection or one statement. A remote connection sends it to its gateway. */
    SESSION,
    /** Whoever holds the credentials. A gateway refuses it from a client. */
    OPERATOR,
    /** It acts on this process's own connections, and is never sent to a gateway. */
    LOCAL,
    /** Accepted so that another driver's URL works, and without effect. */
    IGNORED
  }

  @Override
  public String toString() {
    return key;
  }
}
