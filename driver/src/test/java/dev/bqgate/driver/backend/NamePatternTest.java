package dev.bqgate.driver.backend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
  @ParameterizedTest
  @CsvSource({
    "%, orders, true",
    "or_ers, orders, true",
    "or\\_ers, orders, false",
    "or\\_ers, or_ers, true",
    "%s%s, sales, true",
    "%s%x, sales, false",
    "a.c, abc, false",
    "_, 😀, true",
    "orders%, orders, true",
    "Orders, orders, false"
  })
  void matchesAsJdbcSays(String pattern, String name, boolean matches) {
    assertThat(NamePattern.of(pattern).matches(name)).isEqualTo(matches);
  }

  @Test
  void tellsAnExactNameFromALikelyOne() {
    assertThat(NamePattern.exactly("a_b%\\").exactName()).isEqualTo("a_b%\\");
    assertThat(NamePattern.of("a_b").exactName()).isNull();
    assertThat(NamePattern.of("a_b").likelyName()).isEqualTo("a_b");
    assertThat(NamePattern.of("a%").likelyName()).isNull();
  }
}
