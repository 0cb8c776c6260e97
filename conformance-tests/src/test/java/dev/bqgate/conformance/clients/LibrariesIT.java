package dev.bqgate.conformance.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.bqgate.conformance.jdbc.Suite;
import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Sql;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import schemacrawler.crawl.SchemaCrawler;
import schemacrawler.inclusionrule.IncludeAll;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

/** Real JDBC libraries on the packaged jar. */
@ParameterizedClass(name = "{0}")
@EnumSource(names = {"DIRECT", "REMOTE"})
@Tag("heavy")
class LibrariesIT {
  private static final List<Logger> CRAWLER_LOGS =
      List.of(Logger.getLogger("schemacrawler"), Logger.getLogger("us.fatehi"));

  @Parameter Access access;

  private final String dataset = Suite.unique(Suite.DATASET + "_client");
  private DataSource source;

  @BeforeEach
  void createDataset() throws Exception {
    source = ShadedDriver.dataSource(access, "DefaultDataset=" + dataset);
    execute("CREATE SCHEMA " + dataset);
  }

  @AfterEach
  void dropDataset() throws SQLException {
    execute("DROP SCHEMA " + dataset + " CASCADE");
  }

  @Test
  void hikariServesManyThreadsFromAFewReadOnlyConnections() throws Exception {
    Set<Connection> physical = ConcurrentHashMap.newKeySet();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(source);
      pool.setMaximumPoolSize(3);
      pool.setReadOnly(true);
      pool.setAutoCommit(false);
      pool.setConnectionTimeout(TimeUnit.MINUTES.toMillis(5));
      pool.setValidationTimeout(TimeUnit.MINUTES.toMillis(1));
      List<Callable<String>> work =
          IntStream.range(0, 40)
              .<Callable<String>>mapToObj(
                  n ->
                      () -> {
                        try (Connection connection = pool.getConnection()) {
                          physical.add(connection.unwrap(Connection.class));
                          // Neither kind of failure may cost the pool its connection.
                          assertThatThrownBy(connection::setSavepoint)
                              .isInstanceOf(SQLFeatureNotSupportedException.class);
                          assertThatThrownBy(() -> Sql.value(connection, "SELECT nothing"))
                              .isInstanceOf(SQLSyntaxErrorException.class);
                          return Sql.value(connection, "SELECT ? * 2", n);
                        }
                      })
              .toList();
      List<Future<String>> answers = threads.invokeAll(work);

      for (int n = 0; n < answers.size(); n++) {
        assertThat(answers.get(n).get()).isEqualTo(Integer.toString(n * 2));
      }
      assertThat(physical).hasSizeBetween(1, 3);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void springBindsBatchesMapsErrorsAndRollsBack() {
    JdbcTemplate jdbc = new JdbcTemplate(source);
    jdbc.execute("CREATE TABLE parts (id INT64, name STRING, made DATE)");
    String insert = "INSERT INTO parts (id, name, made) VALUES (?, ?, ?)";
    LocalDate day = LocalDate.of(2024, 2, 29);

    assertThat(
            jdbc.batchUpdate(
                insert, List.of(new Object[] {1, "bolt", day}, new Object[] {2, null, null})))
        .containsExactly(1, 1);
    assertThat(jdbc.update(insert, 3, "nut", null)).isEqualTo(1);
    new TransactionTemplate(new DataSourceTransactionManager(source))
        .executeWithoutResult(
            status -> {
              assertThat(jdbc.update("DELETE FROM parts WHERE TRUE")).isEqualTo(3);
              status.setRollbackOnly();
            });

    assertThat(jdbc.queryForObject("SELECT made FROM parts WHERE id = ?", LocalDate.class, 1))
        .isEqualTo(day);
    assertThat(
            new NamedParameterJdbcTemplate(jdbc)
                .queryForList(
                    "SELECT name FROM parts WHERE id IN (:ids) ORDER BY id",
                    Map.of("ids", List.of(2, 3)),
                    String.class))
        .containsExactly(null, "nut");
    assertThatThrownBy(() -> jdbc.execute("SELECT nothing"))
        .isInstanceOf(BadSqlGrammarException.class);
    assertThatThrownBy(() -> jdbc.execute("SELECT DIV(1, 0)"))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void jooqRunsPlainSql() {
    DSLContext jooq = DSL.using(source, SQLDialect.DEFAULT);
    jooq.execute(
        "CREATE TABLE parts (id INT64, price NUMERIC, name STRING, made DATE, fit BOOL, weight FLOAT64)");
    String insert =
        "INSERT INTO parts (id, price, name, made, fit, weight) VALUES (?, ?, ?, ?, ?, ?)";
    Object[] bolt = {1L, new BigDecimal("0.25"), "bolt", Date.valueOf("2024-02-29"), true, 1.5};

    assertThat(jooq.execute(insert, bolt)).isEqualTo(1);
    assertThat(jooq.batch(insert, bolt, bolt).execute()).containsExactly(1, 1);
    assertThat(jooq.fetch("SELECT * FROM parts WHERE name = ?", "bolt"))
        .hasSize(3)
        .allSatisfy(row -> assertThat(row.intoArray()).isEqualTo(bolt));
  }

  @Test
  void schemaCrawlerCrawlsEverything() throws Exception {
    execute(
        "CREATE TABLE makers (id INT64 NOT NULL, PRIMARY KEY (id) NOT ENFORCED)",
        "CREATE TABLE parts (id INT64, tags ARRAY<STRING>, maker INT64 REFERENCES "
            + dataset
            + ".makers (id) NOT ENFORCED)",
        "CREATE VIEW ids AS SELECT id FROM " + dataset + ".parts",
        "CREATE PROCEDURE " + dataset + ".restock(part INT64) BEGIN SELECT part; END");
    var options =
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLimitOptions(
                LimitOptionsBuilder.builder()
                    .includeSchemas(Pattern.compile(".*" + dataset + "`?"))
                    .includeRoutines(new IncludeAll())
                    .toOptions())
            .withLoadOptions(
                LoadOptionsBuilder.builder()
                    .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                    .toOptions());

    // SchemaCrawler logs a call that fails, and goes on.
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(complaints, new SimpleFormatter());
    CRAWLER_LOGS.forEach(log -> log.setLevel(Level.WARNING));
    CRAWLER_LOGS.forEach(log -> log.addHandler(handler));

    try (var connections = DatabaseConnectionSources.fromDataSource(source)) {
      var catalog =
          new SchemaCrawler(
                  connections,
                  SchemaCrawlerUtility.matchSchemaRetrievalOptions(connections),
                  options)
              .crawl();

      handler.flush();
      assertThat(complaints.toString(UTF_8)).isEmpty();
      assertThat(catalog.getDatabaseInfo().getProductName()).isEqualTo("Google BigQuery");
      assertThat(catalog.getJdbcDriverInfo().getDriverName()).isEqualTo("bqgate");
      assertThat(catalog.getTables())
          .extracting(Table::getName)
          .containsExactlyInAnyOrder("makers", "parts", "ids");
      Table parts =
          catalog.getTables().stream()
              .filter(table -> table.getName().equals("parts"))
              .findFirst()
              .orElseThrow();
      assertThat(parts.getColumns())
          .extracting(column -> column.getColumnDataType().getName())
          .containsExactly("INT64", "ARRAY", "INT64");
      assertThat(parts.getImportedForeignKeys())
          .singleElement()
          .satisfies(key -> assertThat(key.getPrimaryKeyTable().hasPrimaryKey()).isTrue());
      assertThat(catalog.getRoutines())
          .singleElement()
          .satisfies(routine -> assertThat(routine.getParameters()).hasSize(1));
    }
  }

  @Test
  void flywayCreatesItsDatasetAndMigratesOnce(@TempDir Path migrations) throws Exception {
    execute("DROP SCHEMA " + dataset);
    Files.writeString(migrations.resolve("V1__create.sql"), "CREATE TABLE parts (id INT64);");
    Files.writeString(
        migrations.resolve("V2__fill.sql"),
        "INSERT INTO parts (id) VALUES (1);\nINSERT INTO parts (id) VALUES (2);");
    Flyway flyway =
        Flyway.configure()
            .dataSource(source)
            .schemas(dataset)
            .locations("filesystem:" + migrations)
            .load();

    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(2);
    assertThat(flyway.migrate().migrationsExecuted).isZero();
    assertThat(
            new JdbcTemplate(source).queryForList("SELECT id FROM parts ORDER BY id", Long.class))
        .containsExactly(1L, 2L);
  }

  private void execute(String... statements) throws SQLException {
    try (Connection connection = source.getConnection()) {
      Sql.execute(connection, statements);
    }
  }
}
