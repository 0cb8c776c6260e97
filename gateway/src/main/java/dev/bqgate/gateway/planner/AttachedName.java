package dev.bqgate.gateway.planner;

import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.config.Config;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The name of a table that is not BigQuery's.
 *
 * @param schema null for the database's default one
 */
record AttachedName(String database, @Nullable String schema, String table) {
  /**
   * Reads {@code db.table}, {@code db.schema.table} or {@code bqgate.db.table}, also where the
   * request's defaults supply the first parts. Null if the name is BigQuery's.
   */
  static @Nullable AttachedName of(List<String> name, Request request, Caller caller) {
    if (name.size() == 1) {
      String dataset =
          request.dataset() != null
              ? request.dataset()
              : caller.settings().get(Options.DEFAULT_DATASET).orElse(null);
      if (dataset != null) {
        return of(List.of(dataset, name.get(0)), request, caller);
      }
      return request.project() != null && isOwn(request.project(), caller)
          ? new AttachedName(request.project(), null, name.get(0))
          : null;
    }
    String first = name.get(0);
    if (name.size() == 2) {
      if (isOwn(first, caller)) {
        return new AttachedName(first, null, name.get(1));
      }
      return request.project() != null && caller.isAttached(request.project())
          ? new AttachedName(request.project(), first, name.get(1))
          : null;
    }
    if (name.size() > 3 || !isOwn(first, caller)) {
      return null;
    }
    if (caller.isAttached(first)) {
      return new AttachedName(first, name.get(1), name.get(2));
    }
    return isOwn(name.get(1), caller) ? new AttachedName(name.get(1), null, name.get(2)) : null;
  }

  private static boolean isOwn(String name, Caller caller) {
    return name.equalsIgnoreCase(Config.SYSTEM) || caller.isAttached(name);
  }

  @Override
  public String toString() {
    return database + "." + (schema == null ? "" : schema + ".") + table;
  }
}
