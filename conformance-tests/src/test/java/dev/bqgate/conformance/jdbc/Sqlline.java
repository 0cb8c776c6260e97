package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import dev.bqgate.conformance.support.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Takes a real sqlline process through a user's first steps. */
public final class Sqlline {
  private Sqlline() {}

  public static void assertTour(String classPath, String url) throws Exception {
    String table = Suite.unique("parts");
    Path home = Scratch.folder();
    Path script =
        Files.writeString(
            home.resolve("tour.sql"),
            """
        CREATE TABLE %1$s (id INT64, made TIMESTAMP, tags ARRAY<STRING>);
        INSERT INTO %1$s (id, made, tags) VALUES (1, TIMESTAMP '2024-07-01 23:30:00.654321 UTC', ['new']);
        SELECT * FROM %1$s;
        !tables %1$s
        !columns %1$s
        !primarykeys %1$s
        !dbinfo
        """
                .formatted(table));
    Child.Outcome tour =
        Command.java(
                classPath,
                List.of("-XX:TieredStopAtLevel=1", "-Duser.home=" + home),
                "sqlline.SqlLine",
                "-u",
                url,
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--run=" + script)
            .run();

    // sqlline prints a Timestamp in its own zone, which is Tokyo's.
    assertThat(tour.success())
        .contains(
            "'1','2024-07-02 08:30:00.654321','[\"new\"]'",
            "'" + table + "','TABLE'",
            "'made','93','TIMESTAMP'",
            "Google BigQuery");
    assertThat(tour.err()).contains("1 row affected").doesNotContain("Error", "Exception");
  }
}
