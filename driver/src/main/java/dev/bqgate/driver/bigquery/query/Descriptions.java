package dev.bqgate.driver.bigquery.query;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.QueryParameter;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Statistics;
import dev.bqgate.driver.bigquery.job.ParameterTypes;
import dev.bqgate.driver.bigquery.job.Schemas;
import java.util.ArrayList;
import java.util.List;

/** Reads a statement's shape from its dry run. */
final class Descriptions {
  private Descriptions() {}

  static Description of(Query query, Job dryRun) {
    Statistics statistics = JobResults.statistics(dryRun, null);
    // The dry run of an INSERT has its target's schema.
    boolean hasRows = "SELECT".equals(statistics.statementType());
    List<Field> columns =
        hasRows ? Schemas.toFields(dryRun.getStatistics().getQuery().getSchema()) : null;
    List<Field> known = new ArrayList<>();
    for (Parameter given : query.request().parameters()) {
      known.add(
          Field.of(
              requireNonNullElse(given.name(), ""),
              requireNonNullElse(given.type(), SqlType.STRING)));
    }
    known.addAll(undeclaredParameters(dryRun));
    List<Field> parameters = new ArrayList<>();
    for (int i = 0; i < query.text().positionalParameters(); i++) {
      parameters.add(Field.of("", typeAt(known, i)));
    }
    for (String name : query.text().namedParameters()) {
      parameters.add(Field.of(name, typeAt(known, Field.indexOf(known, name))));
    }
    return new Description(columns, parameters, statistics);
  }

  /** The types that BigQuery inferred for the parameters that had no value. */
  static List<Field> undeclaredParameters(Job dryRun) {
    List<QueryParameter> parameters =
        dryRun.getStatistics().getQuery().getUndeclaredQueryParameters();
    return requireNonNullElse(parameters, List.<QueryParameter>of()).stream()
        .map(
            parameter ->
                Field.of(
                    requireNonNullElse(parameter.getName(), ""),
                    ParameterTypes.fromApi(parameter.getParameterType())))
        .toList();
  }

  /** A script is checked only in part, so some parameters stay unknown. Text is the usual guess. */
  private static SqlType typeAt(List<Field> known, int index) {
    return index >= 0 && index < known.size() ? known.get(index).type() : SqlType.STRING;
  }
}
