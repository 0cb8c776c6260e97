package dev.bqgate.dialect.type;

import org.jspecify.annotations.Nullable;

/** The full name of a BigQuery table. {@code toString} gives the dotted path, unquoted. */
public record TableName(String project, String dataset, String table) {
  /**
   * Reads {@code [project.]dataset.table} or {@code project:dataset.table}, with or without
   * backticks. A bare table name needs a default dataset.
   *
   * @throws IllegalArgumentException if a part is missing
   */
  public static TableName parse(
      String path, String defaultProject, @Nullable String defaultDataset) {
    // A project id may hold dots and a colon (example.com:project), so split from the right.
    String text = path.strip().replace("`", "");
    int tableStart = text.lastIndexOf('.') + 1;
    String prefix = text.substring(0, Math.max(0, tableStart - 1));
    int datasetStart = Math.max(prefix.lastIndexOf('.'), prefix.lastIndexOf(':')) + 1;
    String project = datasetStart == 0 ? defaultProject : prefix.substring(0, datasetStart - 1);
    String dataset = tableStart == 0 ? defaultDataset : prefix.substring(datasetStart);
    String table = text.substring(tableStart);
    if (project.isEmpty() || dataset == null || dataset.isEmpty() || table.isEmpty()) {
      throw new IllegalArgumentException(
          "'" + path + "' is not a table name. Write dataset.table or project.dataset.table.");
    }
    return new TableName(project, dataset, table);
  }

  @Override
  public String toString() {
    return project + "." + dataset + "." + table;
  }
}
