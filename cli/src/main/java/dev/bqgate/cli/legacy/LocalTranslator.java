package dev.bqgate.cli.legacy;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.legacy.LegacyTranslator;
import dev.bqgate.dialect.legacy.Translation;
import dev.bqgate.dialect.legacy.ViewReplacements;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.bigquery.BigQueryClient;
import dev.bqgate.driver.bigquery.legacy.RestSchemas;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates in this process, with schemas from BigQuery, from files, or from neither. */
final class LocalTranslator implements Translator {
  private final @Nullable Schemas files;
  private final @Nullable BigQueryClient client;

  LocalTranslator(@Nullable Schemas files, @Nullable BigQueryClient client) {
    this.files = files;
    this.client = client;
  }

  @Override
  public Outcome query(String sql, boolean flatten) throws SQLException {
    return withSchemas(
        schemas -> {
          try {
            return Outcome.of(
                (schemas == null
                        ? LegacyTranslator.inferringSchemas()
                        : LegacyTranslator.using(schemas))
                    .flatteningResults(flatten)
                    .translate(sql));
          } catch (TranslationException e) {
            return Outcome.refused(e.getMessage());
          }
        });
  }

  @Override
  public Map<String, Outcome> views(String dataset) throws SQLException {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    for (ViewReplacements.Replacement view :
        withSchemas(schemas -> ViewReplacements.of(requireNonNull(schemas), dataset))) {
      Translation ddl = view.ddl();
      outcomes.put(
          view.view().toString(), ddl == null ? Outcome.refused(view.refusal()) : Outcome.of(ddl));
    }
    return outcomes;
  }

  private <T> T withSchemas(Function<@Nullable Schemas, T> work) throws SQLException {
    return client == null
        ? work.apply(files)
        : new RestSchemas(
                client.rest(),
                client.namespace().project(),
                client.namespace().dataset(),
                new Cancellation())
            .run(work);
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
  }
}
