package dev.bqgate.cli.legacy;

import dev.bqgate.dialect.legacy.Translation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** GoogleSQL with its notes, or else the reason why there is none. */
public record Outcome(@Nullable String sql, List<String> notes, @Nullable String refusal) {
  static Outcome of(Translation translation) {
    return new Outcome(translation.sql(), translation.noteTexts(), null);
  }

  public static Outcome refused(@Nullable String reason) {
    return new Outcome(null, List.of(), String.valueOf(reason));
  }
}
