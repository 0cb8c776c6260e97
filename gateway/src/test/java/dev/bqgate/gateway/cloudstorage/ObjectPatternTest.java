package dev.bqgate.gateway.cloudstorage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectPatternTest {
  @ParameterizedTest
  @CsvSource({
    "dir/*, dir/a.csv, true",
    "dir/*, dir/sub/a.csv, false",
    "dir/*, dir/, false",
    "dir/*/*.csv, dir/sub/a.csv, true",
    "dir/*/*.csv, dir/a.csv, false",
    "dir/*/*.csv, dir/sub/deeper/a.csv, false",
    "dir, dir/a.csv, false",
    "a*b*.csv, ab.csv, true",
    "*.csv, a.csv.tmp, false",
    "a?[1].csv, a?[1].csv, true",
    "dir/**.csv, dir/sub/deeper/a.csv, true"
  })
  void aWildcardStopsAtASlash(String pattern, String name, boolean matches) {
    assertThat(new ObjectPattern(new ObjectName("bucket", pattern)).matches(name))
        .isEqualTo(matches);
  }
}
