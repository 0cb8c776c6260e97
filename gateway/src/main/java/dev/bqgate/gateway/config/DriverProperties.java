package dev.bqgate.gateway.config;

import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Checks driver properties in a file. An unknown key, only a warning in a URL, is a mistake here.
 */
public final class DriverProperties {
  private DriverProperties() {}

  public static void check(Section parent, String key, Map<String, String> properties)
      throws ConfigException {
    Section section = parent.section(key);
    for (Map.Entry<String, String> property : properties.entrySet()) {
      List<String> problems;
      try {
        problems = Settings.defaults().with(Map.ofEntries(property)).warnings();
      } catch (SQLException e) {
        problems = List.of(String.valueOf(e.getMessage()));
      }
      if (!problems.isEmpty()) {
        throw section.mistake(
            property.getKey(), "is refused. " + problems.get(0).replaceFirst("\\.$", ""));
      }
    }
  }
}
