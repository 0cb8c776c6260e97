package dev.bqgate.dialect.syntax.parser;

import dev.bqgate.dialect.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** What the tree builders of both dialects share. */
public final class Builders {
  private Builders() {}

  /** A loop rather than a stream, which would multiply the stack that deep trees need. */
  public static <C, T> List<T> each(List<C> contexts, Function<C, T> builder) {
    List<T> nodes = new ArrayList<>(contexts.size());
    for (C context : contexts) {
      nodes.add(builder.apply(context));
    }
    return List.copyOf(nodes);
  }

  public static <C, T> @Nullable T optional(@Nullable C context, Function<C, T> builder) {
    return context == null ? null : builder.apply(context);
  }

  public static <E extends Enum<E>> E keyword(@Nullable Token token, E absent) {
    return token == null
        ? absent
        : Enum.valueOf(absent.getDeclaringClass(), upper(token.getText()));
  }

  public static String upper(String word) {
    return word.toUpperCase(Locale.ROOT);
  }

  /** The kind of a frame's bound, from its PRECEDING or FOLLOWING, if it has one. */
  public static Window.BoundKind boundKind(@Nullable Token direction, boolean hasOffset) {
    return direction == null
        ? Window.BoundKind.CURRENT_ROW
        : Window.BoundKind.valueOf((hasOffset ? "" : "UNBOUNDED_") + upper(direction.getText()));
  }
}
