package dev.bqgate.driver.backend;

import dev.bqgate.dialect.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement's shape, known before it runs.
 *
 * @param columns null if the statement gives no rows, or if only running it can tell
 * @param parameters in order; a positional one has the empty string for a name
 */
public record Description(
    @Nullable List<Field> columns, List<Field> parameters, Statistics statistics) {}
