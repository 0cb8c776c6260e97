package dev.bqgate.dialect.type;

import org.jspecify.annotations.Nullable;

/** A RANGE value, from {@code start} up to but not including {@code end}. Null is unbounded. */
public record RangeValue(@Nullable Object start, @Nullable Object end) {}
