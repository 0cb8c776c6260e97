package dev.bqgate.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Child;
import dev.bqgate.conformance.support.Command;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver in JVMs that have their own time zone and no flags that open the JDK. */
@Tag("heavy")
class OtherProcessesTest {
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  @ParameterizedTest
  @ValueSource(strings = {"Asia/Tokyo", "America/Chicago"})
  void storageReadGivesTheSameInstantsAndDaysInAnyZone(String zone) throws Exception {
    String[] urls =
        Stream.of(Access.values())
            .map(access -> Suite.urlForChild(access, Transfer.STORAGE_READ.settings))
            .toArray(String[]::new);
    Child.Outcome probe =
        Command.java(
                List.of(QUICK_START, "-Duser.timezone=" + zone), ZoneProbe.class.getName(), urls)
            .run();

    assertThat(probe.success().lines()).hasSize(urls.length).containsOnly(ZoneProbe.expected(zone));
    assertThat(probe.err()).doesNotContain("WARNING");
  }

  @ParameterizedTest
  @EnumSource(Access.class)
  void sqllineQueriesChangesAndDescribes(Access access) throws Exception {
    Sqlline.assertTour(System.getProperty("java.class.path"), Suite.urlForChild(access));
  }
}
