package dev.bqgate.gateway.transfer.staging;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.state.Run;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The arguments that every procedure that runs BigQuery jobs takes. */
public final class WriteArguments {
  public static final Argument<String> JOB_PROJECT =
      Argument.text("job_project", "The project that runs the jobs; by default the connection's.");
  public static final Argument<Map<String, String>> JOB_LABELS =
      Argument.of(
          "job_labels",
          SqlType.STRING,
          WriteArguments::labels,
          "Labels for the jobs, as `team=sales, env=prod` or a JSON object.");
  public static final Argument<String> STAGING_DATASET =
      Argument.text(
          "staging_dataset",
          "Where rows are staged, in the target's location; by default the target's dataset.");

  public static final List<Argument<?>> ALL = List.of(JOB_PROJECT, JOB_LABELS, STAGING_DATASET);

  private WriteArguments() {}

  public static WriteContext context(Call call, Run run) throws SQLException {
    return new WriteContext(
        call.caller(),
        call.caller().bigQuery(),
        call.caller().settings().get(Options.IMPERSONATE).orElse(null),
        call.state(),
        call.cancellation(),
        run,
        call.find(JOB_PROJECT).orElse(null),
        call.find(JOB_LABELS).orElse(Map.of()),
        call.find(STAGING_DATASET).orElse(null),
        null);
  }

  private static Map<String, String> labels(String text) {
    if (!text.strip().startsWith("{")) {
      return Options.LABELS.parser().apply(text);
    }
    Map<String, String> labels = new LinkedHashMap<>();
    try {
      new ObjectMapper()
          .readTree(text)
          .properties()
          .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("must be key=value pairs or a JSON object", e);
    }
    return labels;
  }
}
