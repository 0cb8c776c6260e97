package dev.bqgate.conformance.benchmark;

import static dev.bqgate.conformance.benchmark.Report.cpu;
import static dev.bqgate.conformance.benchmark.Report.cpuShare;
import static dev.bqgate.conformance.benchmark.Report.format;
import static dev.bqgate.conformance.benchmark.Report.millis;
import static dev.bqgate.conformance.benchmark.Report.rate;
import static dev.bqgate.conformance.benchmark.Report.row;
import static dev.bqgate.conformance.benchmark.Report.speedUp;
import static dev.bqgate.conformance.benchmark.Report.table;

import dev.bqgate.conformance.benchmark.Bench.Driver;
import dev.bqgate.conformance.benchmark.client.FloorClient;
import dev.bqgate.conformance.benchmark.server.Link;
import dev.bqgate.conformance.benchmark.server.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The driver, connected straight to BigQuery. */
record DriverPaths(Bench bench) {
  private static final long MILLION = 1_000_000;
  private static final List<Shape> USUAL = List.of(Shape.NARROW, Shape.WIDE);
  private static final Map<Shape, Long> UNUSUAL =
      new TreeMap<>(
          Map.of(
              Shape.NESTED,
              MILLION,
              Shape.TEXT,
              200_000L,
              Shape.NULLS,
              MILLION,
              Shape.COLUMNS500,
              50_000L));

  void reads() throws Exception {
    table(
        "A million rows on loopback, with typed getters",
        "Reader",
        "Shape",
        "Thousand rows/s",
        "CPU s",
        "bqgate's share of that CPU");
    for (Shape shape : USUAL) {
      Map<String, Timing> readers = new LinkedHashMap<>();
      readers.put("bqgate", read(bench.bqgate(Link.LOOPBACK), shape, MILLION));
      readers.put("Floor", floor(shape, MILLION));
      readers.put("Google, tuned", read(bench.googleTuned(Link.LOOPBACK), shape, MILLION));
      readers.put("Google, defaults (pages)", read(bench.google(Link.LOOPBACK), shape, MILLION));
      // Its getTimestamp throws on a forward-only result.
      readers.put(
          "bqjdbc, by getObject",
          bench.time(
              bench.bqjdbc(Link.LOOPBACK),
              "object",
              Bench.checksum(shape, MILLION),
              Bench.select(shape, MILLION)));
      readers.forEach(
          (name, timing) ->
              row(
                  name,
                  shape,
                  rate(MILLION, timing),
                  cpu(timing),
                  cpuShare(readers.get("bqgate"), timing)));
      Timing pages = read(bench.bqgate(Link.DENIED), shape, MILLION);
      row(
          "bqgate, pages only",
          shape,
          rate(MILLION, pages),
          cpu(pages),
          cpuShare(pages, readers.get("Google, defaults (pages)")) + " of Google's pages");
    }
  }

  void shapes() throws Exception {
    table(
        "Other shapes on loopback",
        "Shape",
        "Rows",
        "Thousand rows/s",
        "CPU s",
        "Share of Google's tuned CPU",
        "Share of the floor's");
    for (Map.Entry<Shape, Long> each : UNUSUAL.entrySet()) {
      Shape shape = each.getKey();
      long rows = each.getValue();
      Timing ours = read(bench.bqgate(Link.LOOPBACK), shape, rows);
      Timing google = read(bench.googleTuned(Link.LOOPBACK), shape, rows);
      row(
          shape,
          format("%,d", rows),
          rate(rows, ours),
          cpu(ours),
          cpuShare(ours, google),
          cpuShare(ours, floor(shape, rows)));
    }
  }

  void capped() throws Exception {
    table(
        "At 30 ms and 20 MB/s a stream",
        "Shape",
        "Rows",
        "Google tuned, thousand rows/s",
        "bqgate",
        "Ratio",
        "bqgate, ordered",
        "Ratio");
    for (Map.Entry<Shape, Long> each :
        List.of(
            Map.entry(Shape.NARROW, 2 * MILLION),
            Map.entry(Shape.WIDE, MILLION),
            Map.entry(Shape.WIDE, 30_000L))) {
      Shape shape = each.getKey();
      long rows = each.getValue();
      Timing google = read(bench.googleTuned(Link.CAPPED), shape, rows);
      Timing unordered = read(bench.bqgate(Link.CAPPED), shape, rows);
      Timing ordered =
          bench.time(
              bench.bqgate(Link.CAPPED),
              "typed",
              Bench.checksum(shape, rows),
              Bench.select(shape, rows) + " ORDER BY 1");
      row(
          shape,
          format("%,d", rows),
          rate(rows, google),
          rate(rows, unordered),
          speedUp(unordered, google),
          rate(rows, ordered),
          speedUp(ordered, google));
    }
  }

  void getters() throws Exception {
    table(
        "One getter for every cell of a million rows",
        "Getter",
        "Shape",
        "bqgate, CPU s",
        "Google tuned, CPU s",
        "Share");
    for (Shape shape : USUAL) {
      for (String getter : List.of("string", "object")) {
        long checksum =
            getter.equals("string")
                ? MILLION * shape.fields().size()
                : Bench.checksum(shape, MILLION);
        Timing ours =
            bench.time(bench.bqgate(Link.LOOPBACK), getter, checksum, Bench.select(shape, MILLION));
        Timing google =
            bench.time(
                bench.googleTuned(Link.LOOPBACK), getter, checksum, Bench.select(shape, MILLION));
        row(
            getter.equals("string") ? "getString" : "getObject",
            shape,
            cpu(ours),
            cpu(google),
            cpuShare(ours, google));
      }
    }
  }

  void small() throws Exception {
    table(
        "Short work at 30 ms", "Work", "bqgate, ms", "Requests", "Google, ms", "Requests", "Ratio");
    Driver ours = onJvmTrustStore(bench.bqgate(Link.CAPPED));
    Driver google = onJvmTrustStore(bench.google(Link.CAPPED));
    String oneRow = Bench.select(Shape.NARROW, 1);
    compare(
        "Connect and read one row",
        30,
        ours,
        google,
        "connect",
        Bench.checksum(Shape.NARROW, 1),
        oneRow);
    compare(
        "Read 2,000 wide rows",
        20,
        ours,
        google,
        "typed",
        Bench.checksum(Shape.WIDE, 2000),
        Bench.select(Shape.WIDE, 2000));
    compare(
        "getColumns of 2,000 tables",
        4,
        ours,
        google,
        "columns",
        2000L * Shape.WIDE.fields().size(),
        Link.CAPPED.project());
    String insert = "INSERT INTO bench.narrow_1 VALUES (?, ?, ?, ?)";
    compare(
        "executeBatch of 100,000 rows; Google's Write API on",
        8,
        ours,
        bench.googleWriting(Link.CAPPED),
        "batch",
        100_000,
        insert);
    Timing cold = cold(ours, oneRow);
    Timing googleCold = cold(google, oneRow);
    row(
        "A cold JVM: start, connect, read one row and exit",
        millis(cold),
        "",
        millis(googleCold),
        "",
        speedUp(cold, googleCold));
  }

  /**
   * Given a trust store of its own, Google's driver keeps few connections, which slows its
   * metadata.
   */
  private static Driver onJvmTrustStore(Driver driver) {
    return driver.at(driver.url().replaceAll("SSLTrustStore\\w*=[^;]*;", ""));
  }

  private void compare(
      String work, int runs, Driver ours, Driver google, String task, long checksum, String sql)
      throws Exception {
    String[] fixed = {"-Druns=" + runs, "-Dseconds=600"};
    long before = bench.requests();
    Timing own = bench.time(ours.with(fixed), task, checksum, sql);
    long between = bench.requests();
    Timing peer = bench.time(google.with(fixed), task, checksum, sql);
    row(
        work,
        millis(own),
        (between - before) / runs,
        millis(peer),
        (bench.requests() - between) / runs,
        speedUp(own, peer));
  }

  private Timing cold(Driver driver, String sql) throws Exception {
    if (driver.classPath() == null) {
      return null;
    }
    List<Double> seconds = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      long start = System.nanoTime();
      bench.client(driver.with("-Druns=1"), "connect", sql).run().success();
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return new Timing(Timing.median(seconds), Double.NaN);
  }

  private Timing read(Driver driver, Shape shape, long rows) throws Exception {
    return bench.time(driver, "typed", Bench.checksum(shape, rows), Bench.select(shape, rows));
  }

  private Timing floor(Shape shape, long rows) throws Exception {
    String table = "projects/loopback/datasets/bench/tables/" + shape.table(rows);
    // Arrow's advice for production, and so the lower floor.
    List<String> unchecked =
        List.of(
            "-Darrow.enable_unsafe_memory_access=true", "-Darrow.enable_null_check_for_get=false");
    return bench.time(
        FloorClient.class, unchecked, Bench.checksum(shape, rows), bench.grpcAddress(), table);
  }
}
