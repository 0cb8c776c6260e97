package dev.bqgate.conformance.legacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.conformance.support.Oracle;
import dev.bqgate.dialect.legacy.LegacyTranslator;
import dev.bqgate.dialect.legacy.Translation;
import dev.bqgate.dialect.legacy.schema.Schemas;
import dev.bqgate.dialect.legacy.schema.TablePath;
import dev.bqgate.dialect.legacy.schema.TableSchema;
import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.statement.ColumnDefinition;
import dev.bqgate.dialect.syntax.statement.Script;
import dev.bqgate.dialect.syntax.statement.Statement;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs each translation on Google's implementation, which shares no code with the translator. */
@Tag("heavy")
class LegacyOnOracleTest {
  private static final Script FIXTURE = GoogleSql.parseScript(LegacyCase.resource("tables.sql"));
  private static final Map<String, Statement.CreateTable> TABLES = new LinkedHashMap<>();

  static {
    for (Statement statement : FIXTURE.statements()) {
      if (statement instanceof Statement.CreateTable table) {
        TABLES.put(table.name().parts().get(1), table);
      }
    }
  }

  private static final class FixtureSchemas implements Schemas {
    @Override
    public Optional<TableSchema> table(TablePath path) {
      return Optional.ofNullable(TABLES.get(path.table()))
          .map(
              table -> {
                List<Field> fields = table.columns().stream().map(ColumnDefinition::field).toList();
                long interval = table.partitionBy() instanceof Expression.Call ? 10 : 0;
                return new TableSchema(
                    fields,
                    null,
                    table.partitionBy() == null
                        ? null
                        : new TableSchema.Partitioning(fields.get(0).name(), interval));
              });
    }

    @Override
    public List<Entry> tablesStartingWith(TablePath prefix) {
      return TABLES.keySet().stream()
          .filter(name -> name.startsWith(prefix.table()))
          .map(name -> new Entry(name, true, 0))
          .toList();
    }
  }

  @TestFactory
  Stream<DynamicTest> eachTranslationGivesWhatLegacySqlGives() throws Exception {
    List<LegacyCase> cases = LegacyCase.all();
    List<Translation> translations =
        cases.stream()
            .map(one -> LegacyTranslator.using(new FixtureSchemas()).translate(one.legacy()))
            .toList();
    List<Oracle.Verdict> verdicts =
        Oracle.run(
            translations.stream()
                .map(translation -> setUp(translation.sql()) + translation.sql())
                .toList());
    return IntStream.range(0, cases.size())
        .mapToObj(
            i ->
                DynamicTest.dynamicTest(
                    cases.get(i).name(),
                    () -> check(cases.get(i), translations.get(i), verdicts.get(i))));
  }

  /** Only the tables that the query reads, since each statement takes a while. */
  private static String setUp(String query) {
    StringBuilder script = new StringBuilder();
    for (Statement statement : FIXTURE.statements()) {
      String table = statement.children().get(0).toString();
      if (query.contains(table.replaceFirst("_\\d.*", ""))) {
        script
            .append(FIXTURE.sourceOf(statement).replaceFirst(" PARTITION BY .*", ""))
            .append(";\n");
      }
    }
    return script.toString();
  }

  private static void check(LegacyCase expected, Translation translation, Oracle.Verdict verdict)
      throws IOException {
    assertThat(!translation.notes().isEmpty())
        .as("notes: %s", translation.notes())
        .isEqualTo(expected.hasNotes());
    assumeTrue(!verdict.status().equals("unsupported"), verdict.message());
    assertThat(verdict.ok()).as("%s%n%s", verdict.message(), translation.sql()).isTrue();
    List<String> columns =
        Arrays.stream(verdict.output().get(0).split(", ", -1))
            .map(column -> column.substring(0, column.indexOf(' ')))
            .toList();
    List<List<String>> rows = new ArrayList<>();
    for (String line : verdict.output().subList(1, verdict.output().size())) {
      rows.add(new ObjectMapper().readValue(line, new TypeReference<List<String>>() {}));
    }
    expected.check(columns, rows, translation.sql());
  }
}
