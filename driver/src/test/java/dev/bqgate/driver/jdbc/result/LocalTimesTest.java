package dev.bqgate.driver.jdbc.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.dialect.type.Micros;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalTimesTest {
  private final TimeZone original = TimeZone.getDefault();

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(original);
  }

  /** Among them are clocks that change at midnight, by half an hour, and by a whole day. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "America/Denver",
        "America/Sao_Paulo",
        "America/Havana",
        "Australia/Lord_Howe",
        "Pacific/Apia",
        "Africa/Monrovia"
      })
  void itAgreesWithTheJdkAcrossChangesOfClockAndCalendar(String zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    LocalTimes times = new LocalTimes();
    for (int year : List.of(1, 1582, 1899, 1972, 2011, 9999)) {
      LocalDateTime time = LocalDateTime.of(year, 1, 1, 0, 0, 0, 1000);
      for (; time.getYear() == year; time = time.plusMinutes(53)) {
        assertThat(times.dateTime(Micros.of(time))).isEqualTo(Timestamp.valueOf(time));
        assertThat(times.date(time.toLocalDate().toEpochDay()))
            .isEqualTo(Date.valueOf(time.toLocalDate()));
        assertThat(times.time(Micros.of(time.toLocalTime())))
            .isEqualTo(Time.valueOf(time.toLocalTime()));
      }
    }
  }
}
