package dev.bqgate.sandbox.engine.function;

import org.jspecify.annotations.Nullable;

/** The Java code of a function. It may give a BYTES result as text with one character a byte. */
public interface Body {
  @Nullable Object apply(Arguments arguments);
}
