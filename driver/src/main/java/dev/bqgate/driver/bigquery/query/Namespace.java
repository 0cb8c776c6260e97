package dev.bqgate.driver.bigquery.query;

import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import org.jspecify.annotations.Nullable;

/** Where unqualified names are looked up. */
public record Namespace(String project, @Nullable String dataset) {
  public static Namespace of(Settings settings, String accountProject) {
    String project = settings.get(Options.PROJECT_ID).orElse(accountProject);
    String dataset = settings.get(Options.DEFAULT_DATASET).orElse(null);
    // A project id may hold dots and a colon, so split from the right.
    int split = dataset == null ? -1 : Math.max(dataset.lastIndexOf('.'), dataset.lastIndexOf(':'));
    return dataset == null || split < 0
        ? new Namespace(project, dataset)
        : new Namespace(dataset.substring(0, split), dataset.substring(split + 1));
  }

  Namespace with(Request request) {
    return new Namespace(
        request.project() == null ? project : request.project(),
        request.dataset() == null ? dataset : request.dataset());
  }
}
