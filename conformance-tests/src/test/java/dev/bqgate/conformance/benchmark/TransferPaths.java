package dev.bqgate.conformance.benchmark;

import static dev.bqgate.conformance.benchmark.Report.format;
import static dev.bqgate.conformance.benchmark.Report.rate;
import static dev.bqgate.conformance.benchmark.Report.row;
import static dev.bqgate.conformance.benchmark.Report.speedUp;
import static dev.bqgate.conformance.benchmark.Report.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.benchmark.Bench.Driver;
import dev.bqgate.conformance.benchmark.client.BareLoadClient;
import dev.bqgate.conformance.benchmark.server.Link;
import dev.bqgate.conformance.benchmark.server.Shape;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Postgres;
import dev.bqgate.conformance.support.Scratch;
import dev.bqgate.conformance.support.Sql;
import dev.bqgate.dialect.syntax.TypeNames;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** Imports, exports and the command line, on the wide table. */
record TransferPaths(Bench bench) {
  private static final Shape SHAPE = Shape.WIDE;
  private static final long ROWS = 500_000;
  private static final long H2_ROWS = 200_000;
  private static final List<String> FEW_RUNS = List.of("-Druns=5", "-Dseconds=15");
  private static final String COLUMNS =
      SHAPE.fields().stream()
          .map(
              field ->
                  field.name()
                      + " "
                      + field
                          .type()
                          .toString()
                          .replace("INT64", "BIGINT")
                          .replace("STRING", "VARCHAR")
                          .replace("NUMERIC", "NUMERIC(38, 9)"))
          .collect(joining(", ", " (", ")"));

  void transfers() throws Exception {
    table(
        "Imports and exports of wide rows, in thousand rows/s",
        "Path",
        "bqgate",
        "Beside",
        "Its rate",
        "Ratio");
    String postgres = Postgres.shared().newDatabase();
    String h2 = "jdbc:h2:" + Scratch.folder().resolve("bare") + ";WRITE_DELAY=0";
    for (String url : List.of(postgres, h2)) {
      try (Connection connection = DriverManager.getConnection(url)) {
        Sql.execute(connection, "CREATE TABLE bare" + COLUMNS);
      }
    }
    try (ServedGateway gateway = new ServedGateway(bench, attaching(postgres), "-Xmx2g")) {
      Driver driver = gateway.driver().with(FEW_RUNS.toArray(String[]::new));
      Timing imported = bench.time(driver, "call", ROWS, importing(SHAPE, ROWS, "pg.t"));
      beside(
          "Import into PostgreSQL",
          ROWS,
          imported,
          "a batched loop over Google's tuned driver",
          copyLoop(postgres));
      beside(
          "Import into PostgreSQL", ROWS, imported, "bare binary COPY", bareLoad(postgres, ROWS));
      beside(
          "Import into H2",
          H2_ROWS,
          bench.time(driver, "call", H2_ROWS, importing(SHAPE, H2_ROWS, "local.t")),
          "bare batched INSERT",
          bareLoad(h2, H2_ROWS));
      Driver source =
          Bench.other("org.postgresql.Driver", postgres).with("-Dcursor=true", "-DfetchSize=10000");
      beside(
          "Export from PostgreSQL",
          ROWS,
          bench.time(driver, "call", ROWS, exporting("pg.t", ROWS)),
          "reading the source by JDBC",
          bench.time(source, "typed", Bench.checksum(SHAPE, ROWS), "SELECT * FROM t"));
    }
  }

  void commands() throws Exception {
    long rows = 2_000_000;
    table(
        "The command line on two million wide rows, from a cold JVM",
        "Command",
        "Thousand rows/s",
        "MB/s");
    String url = bench.bqgate(Link.LOOPBACK).url();
    Path csv = Scratch.folder().resolve("rows.csv");
    for (String format : List.of("arrow", "json", "csv")) {
      long start = System.nanoTime();
      try (Child query =
          Command.bqgate(
                  bench.flags(List.of("-Xmx256m")),
                  "query",
                  "--url",
                  url,
                  "--format",
                  format,
                  Bench.select(SHAPE, rows))
              .start()) {
        assertThat(query.process().waitFor()).isZero();
        command("query --format " + format, rows, start, Files.size(query.outFile()));
        Files.move(query.outFile(), csv, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    long start = System.nanoTime();
    Command.bqgate(
            bench.flags(List.of("-Xmx256m")),
            "load",
            csv.toString(),
            "--target",
            "sink_" + rows + ".loaded",
            "--schema",
            SHAPE.fields().stream().map(TypeNames::column).collect(joining(", ")),
            "--bigquery",
            url)
        .run()
        .success();
    command("load, of that CSV", rows, start, Files.size(csv));
  }

  /** Each path once from a cold client, with the gateway and the client in 256 MB each. */
  void memory() throws Exception {
    table("Narrow rows with -Xmx256m, in seconds", "Path", "1 million", "10 million", "Growth");
    String[] small = {"-Xmx256m", "-Druns=1"};
    try (ServedGateway gateway =
        new ServedGateway(bench, attaching(Postgres.shared().newDatabase()), "-Xmx256m")) {
      Map<String, Driver> readers = new LinkedHashMap<>();
      readers.put("Storage Read", bench.bqgate(Link.LOOPBACK));
      readers.put("Storage Read, capped", bench.bqgate(Link.CAPPED));
      readers.put("Pages", bench.bqgate(Link.DENIED));
      readers.put("Our driver through a gateway", gateway.driver());
      readers.put("Stock Avatica through a gateway", gateway.avatica());
      for (Map.Entry<String, Driver> reader : readers.entrySet()) {
        growth(
            reader.getKey(),
            rows ->
                bench.time(
                    reader.getValue().with(small),
                    "typed",
                    Bench.checksum(Shape.NARROW, rows),
                    Bench.select(Shape.NARROW, rows)));
      }
      Driver driver = gateway.driver().with(small);
      growth(
          "Import into PostgreSQL",
          rows -> bench.time(driver, "call", rows, importing(Shape.NARROW, rows, "pg.t" + rows)));
      growth(
          "Export from PostgreSQL",
          rows -> bench.time(driver, "call", rows, exporting("pg.t" + rows, rows)));
      growth(
          "Import into H2",
          rows ->
              bench.time(driver, "call", rows, importing(Shape.NARROW, rows, "local.t" + rows)));
    }
  }

  private interface Sized {
    Timing time(long rows) throws Exception;
  }

  private static void growth(String path, Sized work) throws Exception {
    double small = work.time(1_000_000).seconds();
    double large = work.time(10_000_000).seconds();
    row(path, format("%.1f", small), format("%.1f", large), format("%.1f×", large / small));
  }

  private Timing copyLoop(String postgres) throws Exception {
    Driver google = bench.googleTuned(Link.LOOPBACK);
    if (google.classPath() == null) {
      return null;
    }
    String pgjdbc =
        PGConnection.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    Driver both =
        new Driver(
            google.classPath() + File.pathSeparator + pgjdbc,
            google.className(),
            google.url(),
            google.jvmFlags());
    return bench.time(
        both.with(FEW_RUNS.toArray(String[]::new)),
        "copy",
        ROWS,
        Bench.select(SHAPE, ROWS),
        postgres,
        "bare");
  }

  private Timing bareLoad(String url, long rows) throws Exception {
    return bench.time(
        BareLoadClient.class, FEW_RUNS, rows, url, "bare", SHAPE.name(), Long.toString(rows));
  }

  private static void beside(String path, long rows, Timing ours, String other, Timing theirs) {
    row(path, rate(rows, ours), other, rate(rows, theirs), speedUp(ours, theirs));
  }

  private static void command(String name, long rows, long start, long bytes) {
    Timing timing = new Timing((System.nanoTime() - start) / 1e9, Double.NaN);
    row(name, rate(rows, timing), format("%.0f", bytes / 1e6 / timing.seconds()));
  }

  private static String attaching(String postgres) {
    return "databases:\n  pg:\n    url: " + postgres + "\n";
  }

  private static String importing(Shape shape, long rows, String target) {
    return "DROP TABLE IF EXISTS %s;CALL bqgate.import_table('bench.%s', '%s')"
        .formatted(target, shape.table(rows), target);
  }

  private static String exporting(String source, long rows) {
    return "CALL bqgate.export_table('%s', 'sink_%d.exported')".formatted(source, rows);
  }
}
