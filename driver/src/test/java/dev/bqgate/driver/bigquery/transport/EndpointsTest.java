package dev.bqgate.driver.bigquery.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bqgate.driver.option.Service;
import dev.bqgate.driver.option.Settings;
import java.net.URI;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where credentials' calls would go. Nothing here opens a connection. */
class EndpointsTest {
  @ParameterizedTest
  @CsvSource({
    "OAUTH2=https://a.example, https://oauth2.googleapis.com/token, https://a.example/token",
    "OAUTH2=https://a.example/t, https://accounts.google.com/o/oauth2/token, https://a.example/t",
    "IAM=https://a.example/, https://iamcredentials.googleapis.com/v1/a:b, https://a.example/v1/a:b",
    "OAUTH2=https://a.example, https://sts.googleapis.com/v1/token, https://sts.googleapis.com/v1/token"
  })
  void anOverrideReplacesOnlyItsOwnService(String overrides, URI named, URI expected)
      throws Exception {
    assertThat(endpoints(overrides).reroute(named)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://oauth2.googleapis.com/token", "http://identity.example/token"})
  void aPlaintextBigQueryAllowsNoOtherHost(URI named) {
    assertThatThrownBy(() -> endpoints("BIGQUERY=http://127.0.0.1:1").reroute(named))
        .hasMessageContaining("is not contacted");
  }

  @ParameterizedTest
  @CsvSource({
    "https://oauth2.googleapis.com/token, true",
    "http://127.0.0.1:1/token, true",
    "https://a.example/t, true",
    "http://oauth2.googleapis.com/token, false",
    "https://oauth2.googleapis.com.b.example/token, false"
  })
  void aKeyMayNameOnlyAKnownTokenServer(URI named, boolean accepted) throws SQLException {
    assertThat(endpoints("OAUTH2=https://a.example/t").isTokenServer(named)).isEqualTo(accepted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OAUTH2=https://a.example | false",
        "BIGQUERY=https://bigquery.googleapis.com | false",
        "BIGQUERY=https://a.example | true",
        "BIGQUERY=https://a.example,READ_API=b.example:443 | false"
      })
  void streamsLeaveAPrivateRouteUnlessTheyHaveOneToo(String overrides, boolean leaves)
      throws SQLException {
    assertThat(endpoints(overrides).leavesPrivateRoute(Service.READ_API)).isEqualTo(leaves);
  }

  private static Endpoints endpoints(String overrides) throws SQLException {
    return new Endpoints(Settings.parse("jdbc:bqgate:direct:;EndpointOverrides=" + overrides));
  }
}
