package dev.bqgate.conformance.benchmark;

import dev.bqgate.conformance.benchmark.Bench.Driver;
import dev.bqgate.conformance.benchmark.server.Link;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A gateway process in front of the canned server. */
final class ServedGateway implements AutoCloseable {
  private final Bench bench;
  private final Child process;
  private final Path home;

  ServedGateway(Bench bench, String yaml, String heap) throws IOException {
    this.bench = bench;
    home = TestGateway.newHome(yaml);
    process =
        Command.bqgate(
                bench.flags(List.of(heap)),
                "serve",
                "--port",
                "0",
                "--home",
                home.toString(),
                "--bigquery",
                bench.bqgate(Link.LOOPBACK).url())
            .start();
  }

  Driver driver() throws IOException {
    return bench.bqgate(Link.LOOPBACK).at(process.awaitLine("driver: ")).with(login());
  }

  /** A stock client at its best tuning. */
  Driver avatica() throws IOException {
    String url =
        process
            .awaitLine("avatica: ")
            .replaceFirst("(?i)serialization=protobuf", "serialization=json");
    return stockClient(url).with(login());
  }

  static Driver stockClient(String url) {
    return Bench.other("org.apache.calcite.avatica.remote.Driver", url).with("-DfetchSize=10000");
  }

  private String login() throws IOException {
    return "-Dpassword=" + Files.readString(home.resolve("admin.password")).strip();
  }

  @Override
  public void close() {
    process.close();
  }
}
