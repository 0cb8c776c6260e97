package dev.bqgate.gateway.server.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.driver.backend.Backend;
import dev.bqgate.driver.option.Settings;
import dev.bqgate.driver.remote.RemoteBackend;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WireTlsTest {
  private static final String PASSWORD = "changeit";

  @Test
  void theDriverTrustsOnlyAKnownCertificateForTheRightHost(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("gateway.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process made =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=gateway",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(made.waitFor()).isZero();
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setKeyStorePath(store.toString());
    tls.setKeyStorePassword(PASSWORD);

    try (WireServer server = new WireServer(new ScriptedBackend(), Duration.ofHours(1), tls)) {
      String address = "jdbc:bqgate://127.0.0.1:" + server.port();
      String trusting = ";SSL=true;SSLTrustStore=" + store + ";SSLTrustStorePwd=" + PASSWORD;

      assertThat(user(address + trusting)).isEqualTo("user");
      assertThatThrownBy(() -> user(address + ";SSL=true")).hasMessageContaining("SSLTrustStore");
      assertThatThrownBy(() -> user(address.replace("127.0.0.1", "localhost") + trusting))
          .hasMessageContaining("doesn't match");
      assertThatThrownBy(() -> user(address)).hasMessageContaining("SSL=true");
    }
  }

  private static String user(String url) throws SQLException {
    try (Backend remote = RemoteBackend.open(Settings.parse(url))) {
      return remote.identity().user();
    }
  }
}
