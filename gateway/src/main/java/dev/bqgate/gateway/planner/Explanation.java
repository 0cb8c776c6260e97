package dev.bqgate.gateway.planner;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.Statistics;
import dev.bqgate.driver.batch.BatchStream;
import java.util.List;

/** EXPLAIN: a row for each statement that would be sent, and where to. */
record Explanation(TranslatedPlan plan) implements Plan {
  private static final List<Field> COLUMNS =
      List.of(Field.of("database", SqlType.STRING), Field.of("statement", SqlType.STRING));

  @Override
  public Results execute(Cancellation cancellation) {
    return Results.of(new Result.Rows(BatchStream.ofRows(COLUMNS, plan.steps()), Statistics.NONE));
  }

  @Override
  public Description describe() {
    return new Description(COLUMNS, plan.parameterFields(), Statistics.NONE);
  }

  @Override
  public String nativeSql() {
    return plan.nativeSql();
  }
}
