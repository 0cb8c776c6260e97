package dev.bqgate.conformance.benchmark.server;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.grpc.Server;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A stand-in for BigQuery over TLS that computes nothing, so that a benchmark measures its client.
 * Its arguments are a key store and its password. It prints its REST and gRPC ports.
 */
public final class CannedBigQuery {
  private CannedBigQuery() {}

  public static void main(String[] arguments) throws Exception {
    char[] password = arguments[1].toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(Path.of(arguments[0]).toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpsServer rest = HttpsServer.create(anyPort, 256);
    rest.setHttpsConfigurator(new HttpsConfigurator(tls));
    rest.setExecutor(Executors.newCachedThreadPool());
    rest.createContext("/", new RestFront());
    rest.start();
    Server grpc =
        NettyServerBuilder.forAddress(
                anyPort,
                TlsServerCredentials.newBuilder().keyManager(keys.getKeyManagers()).build())
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addService(new ReadService().definition())
            .addService(new WriteService())
            .build()
            .start();
    System.out.println("rest: " + rest.getAddress().getPort());
    System.out.println("grpc: " + grpc.getPort());
    grpc.awaitTermination();
  }
}
