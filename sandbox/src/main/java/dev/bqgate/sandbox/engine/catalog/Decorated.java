package dev.bqgate.sandbox.engine.catalog;

import dev.bqgate.dialect.type.TableName;
import org.jspecify.annotations.Nullable;

/** A table's name, and the partition that a {@code $} after it names. */
public record Decorated(TableName name, @Nullable String partition) {
  public static Decorated of(TableName name) {
    int dollar = name.table().indexOf('$');
    return dollar < 0
        ? new Decorated(name, null)
        : new Decorated(
            new TableName(name.project(), name.dataset(), name.table().substring(0, dollar)),
            name.table().substring(dollar + 1));
  }
}
