package dev.bqgate.sandbox.storage;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.bqgate.sandbox.engine.Engine;
import dev.bqgate.sandbox.fault.Faults;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/** The gRPC listener. */
public final class StorageServer implements Closeable {
  private static final int MAX_REQUEST_BYTES = 20_000_000;
  private static final int SHUTDOWN_SECONDS = 10;

  private final Server server;

  /** Listens on the port if it is free, and otherwise on any. */
  public StorageServer(
      InetAddress host, int port, Engine engine, Faults faults, Clock clock, Executor threads)
      throws IOException {
    GrpcCalls calls = new GrpcCalls(faults);
    IntFunction<Server> onPort =
        number ->
            NettyServerBuilder.forAddress(new InetSocketAddress(host, number))
                .executor(threads)
                .maxInboundMessageSize(MAX_REQUEST_BYTES)
                .permitKeepAliveTime(1, SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .intercept(calls)
                .addService(new ReadService(engine, calls, faults, clock, threads))
                .addService(new WriteService(engine, calls, clock))
                .build();
    Server started;
    try {
      started = onPort.apply(port).start();
    } catch (IOException taken) {
      started = onPort.apply(0).start();
    }
    server = started;
  }

  public int port() {
    return server.getPort();
  }

  @Override
  public void close() {
    try {
      server.shutdownNow().awaitTermination(SHUTDOWN_SECONDS, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
