package dev.bqgate.driver.backend;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement, with JDBC escapes already replaced, and everything that decides how it runs.
 *
 * @param options values that override the connection's settings, by key of the option table
 * @param project the catalog of unqualified names; null for the connection's own
 * @param dataset the schema of unqualified names; null for the connection's own
 * @param readOnly whether the client has said that it only reads; a hint, as in JDBC
 * @param maxRows the most rows that a result should have; 0 for all
 * @param fetchSize the rows wanted in one round trip; 0 leaves it to the backend
 */
public record Request(
    String sql,
    List<Parameter> parameters,
    Map<String, String> options,
    @Nullable String project,
    @Nullable String dataset,
    boolean autoCommit,
    boolean readOnly,
    long maxRows,
    int fetchSize) {

  public Request {
    parameters = List.copyOf(parameters);
    options = Map.copyOf(options);
  }

  /** A statement that commits by itself, on the connection's defaults. */
  public static Request of(String sql) {
    return new Request(sql, List.of(), Map.of(), null, null, true, false, 0, 0);
  }

  public Request withSql(String sql) {
    return with(sql, parameters, options);
  }

  public Request withParameters(List<Parameter> parameters) {
    return with(sql, parameters, options);
  }

  public Request withOptions(Map<String, String> options) {
    return with(sql, parameters, options);
  }

  public Request withOption(String key, String value) {
    Map<String, String> changed = new HashMap<>(options);
    changed.put(key, value);
    return withOptions(changed);
  }

  private Request with(String sql, List<Parameter> parameters, Map<String, String> options) {
    return new Request(
        sql, parameters, options, project, dataset, autoCommit, readOnly, maxRows, fetchSize);
  }
}
