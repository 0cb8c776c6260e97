package dev.bqgate.dialect.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  @ParameterizedTest
  @CsvSource({
    "TIMESTAMP, 2024-07-01T23:30:00.654321+09:00, 2024-07-01 14:30:00.654321",
    "TIMESTAMP, 1969-12-31 23:59:59.5 UTC, 1969-12-31 23:59:59.500000",
    "DATETIME, 0001-01-01T00:00:00, 0001-01-01 00:00:00",
    "TIME, 07:05, 07:05:00",
    "NUMERIC, 1.2E+3, 1200",
    "NUMERIC, 0.000, 0",
    "FLOAT64, -inf, -Infinity",
    "INTERVAL, -0-14 3 -4:5:6.7, -1-2 3 -4:5:6.700"
  })
  void writesOneFormOfEachValue(TypeKind kind, String given, String written) {
    SqlType type = SqlType.Scalar.of(kind);
    assertThat(ValueText.format(type, ValueText.parse(type, given))).isEqualTo(written);
  }

  @ParameterizedTest
  @CsvSource({
    "DATETIME, 2024-01-01 00:00:00+01",
    "TIME, 01:02:03.1234567",
    "FLOAT64, 1d",
    "BOOL, yes",
    "DATE, 2023-02-29"
  })
  void refusesTextThatIsNoSuchValue(TypeKind kind, String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ValueText.parse(SqlType.Scalar.of(kind), text))
        .withMessageContainingAll(text, kind.name());
  }

  @Property(seed = "1")
  void timestampsRoundTrip(
      @ForAll @LongRange(min = -62_135_596_800_000_000L, max = 253_402_300_799_999_999L)
          long micros) {
    Instant instant = Micros.toInstant(micros);
    String text = ValueText.format(SqlType.TIMESTAMP, instant);
    assertThat(ValueText.parse(SqlType.TIMESTAMP, text)).isEqualTo(instant);
  }

  @Property(seed = "1")
  void intervalsRoundTrip(
      @ForAll @IntRange(min = -120_000, max = 120_000) int months,
      @ForAll @IntRange(min = -3_660_000, max = 3_660_000) int days,
      @ForAll @LongRange(min = -316_224_000_000_000_000L, max = 316_224_000_000_000_000L)
          long micros) {
    Interval interval = new Interval(months, days, micros);
    assertThat(Interval.parse(interval.toString())).isEqualTo(interval);
  }
}
