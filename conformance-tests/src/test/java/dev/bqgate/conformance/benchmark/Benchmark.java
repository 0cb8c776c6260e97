package dev.bqgate.conformance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Prints the tables of docs/performance.md. The arguments name the parts to run; none runs all. The
 * properties {@code peer.google} and {@code peer.bqjdbc} give the peers' class paths.
 */
public final class Benchmark {
  private interface Part {
    void run() throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    try (Bench bench = new Bench()) {
      Map<String, Part> parts = new LinkedHashMap<>();
      parts.put("reads", new DriverPaths(bench)::reads);
      parts.put("shapes", new DriverPaths(bench)::shapes);
      parts.put("capped", new DriverPaths(bench)::capped);
      parts.put("getters", new DriverPaths(bench)::getters);
      parts.put("small", new DriverPaths(bench)::small);
      parts.put("gateway", new GatewayPaths(bench)::reads);
      parts.put("latency", new GatewayPaths(bench)::latency);
      parts.put("transfers", new TransferPaths(bench)::transfers);
      parts.put("commands", new TransferPaths(bench)::commands);
      parts.put("memory", new TransferPaths(bench)::memory);
      List<String> wanted =
          arguments.length == 0 ? List.copyOf(parts.keySet()) : List.of(arguments);
      assertThat(wanted).as("the parts").isSubsetOf(parts.keySet());
      for (String name : wanted) {
        parts.get(name).run();
      }
    }
    System.exit(0);
  }
}
