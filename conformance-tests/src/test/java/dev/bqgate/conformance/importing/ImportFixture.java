package dev.bqgate.conformance.importing;

import static java.util.stream.Collectors.joining;

import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Shared;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * An embedded gateway with one database attached as {@code db}, and a source and a target of each
 * test's own. In SQL, {@code $source} and {@code $target} stand for them.
 */
abstract class ImportFixture {
  private record Rig(Connection gateway, String gatewayUrl, String databaseUrl) {}

  private static final Map<Database, Rig> RIGS = new EnumMap<>(Database.class);
  private static final AtomicInteger TESTS = new AtomicInteger();

  final Sandbox sandbox = Shared.sandbox();
  final Database database;
  final String name = "t" + TESTS.incrementAndGet();
  final String source = "imports." + name;
  final String target = "db." + name;

  Scenario scenario;
  Connection gateway;

  /** Straight to the attached database. */
  Connection direct;

  private Rig rig;

  ImportFixture(Database database) {
    this.database = database;
    sandbox.execute("CREATE SCHEMA IF NOT EXISTS imports");
  }

  /** A home with the database attached as {@code db}. */
  static Path newHome(String databaseUrl) throws IOException {
    Path home = Scratch.folder();
    Files.writeString(home.resolve("bqgate.yml"), "databases:\n  db:\n    url: " + databaseUrl);
    return home;
  }

  @BeforeEach
  void connect() throws Exception {
    if (!RIGS.containsKey(database)) {
      String databaseUrl = database.create();
      String url = Shared.embeddedUrl(newHome(databaseUrl));
      Connection connection = DriverManager.getConnection(url);
      Scratch.closeOnExit(connection);
      RIGS.put(database, new Rig(connection, url, databaseUrl));
    }
    rig = RIGS.get(database);
    gateway = rig.gateway();
    direct = DriverManager.getConnection(rig.databaseUrl());
    scenario = sandbox.scenario();
  }

  @AfterEach
  void disconnect() throws SQLException {
    if (scenario != null) {
      scenario.close();
      direct.close();
    }
  }

  String databaseUrl() {
    return rig.databaseUrl();
  }

  void bigQuery(String... statements) {
    for (String sql : statements) {
      sandbox.execute(sql.replace("$source", source));
    }
  }

  /** Imports the source into the target. */
  Map<String, String> importTable(String more) throws SQLException {
    return Sql.row(gateway, importCall(more));
  }

  String importCall(String more) {
    return "CALL bqgate.import_table('%s', '%s'%s)"
        .formatted(source, target, more.isEmpty() ? "" : ", " + more);
  }

  Map<String, String> importQuery(String query, String more) throws SQLException {
    String call = "CALL bqgate.import_query(?, ?" + (more.isEmpty() ? "" : ", " + more) + ")";
    return Sql.row(gateway, call, query.replace("$source", source), target);
  }

  /** Starts an import on a connection and a thread of its own. */
  CompletableFuture<Map<String, String>> startImport(String more) {
    CompletableFuture<Map<String, String>> result = new CompletableFuture<>();
    new Thread(
            () -> {
              try (Connection connection = DriverManager.getConnection(rig.gatewayUrl())) {
                result.complete(Sql.row(connection, importCall(more)));
              } catch (Throwable e) {
                result.completeExceptionally(e);
              }
            })
        .start();
    return result;
  }

  Map<String, String> reset(String more) throws SQLException {
    return Sql.row(
        gateway,
        "CALL bqgate.reset_watermark(?" + (more.isEmpty() ? "" : ", " + more) + ")",
        target);
  }

  /** Runs SQL on the attached database. Names in it go in backticks. */
  void onTarget(String... statements) throws SQLException {
    for (String sql : statements) {
      Sql.execute(direct, forTarget(sql));
    }
  }

  /** The target's rows in order, each with its cells joined by spaces. */
  List<String> targetRows(String... columns) throws SQLException {
    String list = Arrays.stream(columns).map(column -> "`" + column + "`").collect(joining(", "));
    return Sql.rows(direct, forTarget("SELECT " + list + " FROM $target")).stream()
        .map(row -> String.join(" ", row))
        .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  boolean targetExists() throws SQLException {
    try (ResultSet tables = direct.getMetaData().getTables(null, null, name, null)) {
      return tables.next();
    }
  }

  String forTarget(String sql) {
    return sql.replace("$target", "`" + name + "`").replace('`', '"');
  }

  /** The latest run into the target. */
  Map<String, String> lastRun() throws SQLException {
    return Sql.row(
        gateway,
        "SELECT * FROM bqgate.runs WHERE target = ? ORDER BY started_at DESC LIMIT 1",
        target);
  }
}
