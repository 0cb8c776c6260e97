package dev.bqgate.cli;

import java.io.Console;
import org.jspecify.annotations.Nullable;

/** The terminal, where there is one. */
// The check asks for Console.isTerminal, which Java 17 lacks; 17 and 25 give null without one.
@SuppressWarnings("SystemConsoleNull")
final class Terminal {
  private Terminal() {}

  static boolean isPresent() {
    return System.console() != null;
  }

  /** Null if there is no terminal, or its input has ended. */
  static char @Nullable [] readPassword(String prompt) {
    Console console = System.console();
    return console == null ? null : console.readPassword("%s", prompt);
  }
}
