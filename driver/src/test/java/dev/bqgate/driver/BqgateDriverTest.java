package dev.bqgate.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.driver.option.Options;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BqgateDriverTest {
  private static final String URL =
      "jdbc:bqgate:direct:;ProjectId=p;OAuthAccessToken=hush;EndpointOverrides=BIGQUERY=http://127.0.0.1:9";

  @Test
  void driverManagerFindsItForBothPrefixesAndNoOther() throws SQLException {
    assertThat(
            DriverManager.getDriver("jdbc:bigquery://https://www.googleapis.com/bigquery/v2:443;"))
        .isInstanceOf(BqgateDriver.class);
    assertThat(DriverManager.getDriver(URL)).isInstanceOf(BqgateDriver.class);
    assertThat(new BqgateDriver().connect("jdbc:postgresql://localhost/db", null)).isNull();
  }

  @Test
  void propertyInfoShowsEveryOptionWithItsValueButNoSecret() {
    Map<String, DriverPropertyInfo> infos =
        Stream.of(new BqgateDriver().getPropertyInfo(URL, null))
            .collect(Collectors.toMap(info -> info.name, info -> info));

    assertThat(infos).hasSameSizeAs(Options.all());
    assertThat(infos.get("ProjectId").value).isEqualTo("p");
    assertThat(infos.get("MaxResults").value).isEqualTo("10000");
    assertThat(infos.get("OAuthAccessToken").value).isNull();
    assertThat(infos.get("QueryDialect").choices).contains("SQL", "ANSI");
    assertThat(new BqgateDriver().getPropertyInfo("jdbc:bqgate:half typed", null))
        .hasSameSizeAs(Options.all());
  }

  @Test
  void aDataSourcesPropertiesBeatItsUrl() throws SQLException {
    BqgateDataSource source = new BqgateDataSource();
    source.setUrl(URL);
    source.setProperty("ProjectId", "other");
    source.setLoginTimeout(3);

    try (Connection connection = source.getConnection("ann", "hush")) {
      assertThat(connection.getCatalog()).isEqualTo("other");
      assertThat(connection.getMetaData().getURL())
          .contains("HttpConnectTimeout=3000;")
          .doesNotContain("hush");
    }
  }
}
