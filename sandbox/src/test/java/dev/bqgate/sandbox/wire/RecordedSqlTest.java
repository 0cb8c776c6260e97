package dev.bqgate.sandbox.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.sandbox.wire.RecordedQuery.Outcome;
import dev.bqgate.sandbox.wire.RecordedQuery.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Replays queries that were recorded from real BigQuery. Each must match or be refused as not
 * implemented. {@code -Dcases=REGEX} picks some by {@code suite/name}.
 */
class RecordedSqlTest {
  @ParameterizedTest
  @CsvSource({
    "rest_crud, 0.9",
    "api_configuration, 0",
    "information_schema, 0",
    "partitioning_clustering, 0",
    "specialized_types, 0",
    "standard_functions, 0"
  })
  void noAnswerIsWrong(String suite, double leastShareMatching) throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (Path folder : RecordedCase.list("sql/" + suite)) {
      if ((suite + "/" + folder.getFileName()).matches(System.getProperty("cases", ".*"))) {
        outcomes.add(new RecordedQuery(new RecordedCase(folder)).replay());
      }
    }

    List<Outcome> wrong = with(Verdict.WRONG, outcomes);
    List<Outcome> refused = with(Verdict.REFUSED, outcomes);
    int matching = with(Verdict.MATCHES, outcomes).size();
    System.out.printf(
        "recorded/sql/%s: %d of %d match, %d refused, %d wrong%n",
        suite, matching, outcomes.size(), refused.size(), wrong.size());
    refused.forEach(System.out::println);
    wrong.forEach(System.out::println);
    assertThat(wrong).extracting(Outcome::name).isEmpty();
    assertThat((double) matching).isGreaterThanOrEqualTo(leastShareMatching * outcomes.size());
  }

  private static List<Outcome> with(Verdict verdict, List<Outcome> outcomes) {
    return outcomes.stream().filter(outcome -> outcome.verdict() == verdict).toList();
  }
}
