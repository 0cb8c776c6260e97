package dev.bqgate.conformance.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Shared;
import dev.bqgate.driver.BqgateDriver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlywayUrlTest {
  @Test
  void flywayNeedsOnlyTheDriverClassBesideAVendorUrl(@TempDir Path migrations) throws Exception {
    String dataset = Shared.newDataset();
    String direct = Shared.sandbox().jdbcUrl();
    String url =
        "jdbc:bigquery://"
            + Shared.sandbox().httpEndpoint()
            + direct.substring(direct.indexOf(';'))
            + ";DefaultDataset="
            + dataset;
    Files.writeString(
        migrations.resolve("V1__create.sql"), "CREATE TABLE parts AS SELECT 7 AS id;");
    Map<String, String> settings =
        Map.of(
            "flyway.url",
            url,
            "flyway.driver",
            BqgateDriver.class.getName(),
            "flyway.locations",
            "filesystem:" + migrations);

    assertThat(Flyway.configure().configuration(settings).load().migrate().migrationsExecuted)
        .isEqualTo(1);
    assertThat(Shared.sandbox().query("SELECT id FROM " + dataset + ".parts"))
        .containsExactly(List.of(7L));
  }
}
