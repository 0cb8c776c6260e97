package dev.bqgate.gateway.access;

import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.DriverProperties;
import dev.bqgate.gateway.config.Limits;
import dev.bqgate.gateway.config.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One entry of {@code users.yml}.
 *
 * @param databases the attached databases that the user may reach, or empty for all of them
 * @param serviceAccount the account that BigQuery sees, or empty for the gateway's own
 * @param properties driver properties for the user's connections
 * @param timestamps the default of the Avatica setting of that name
 */
public record User(
    String name,
    Role role,
    Optional<List<String>> databases,
    Optional<String> serviceAccount,
    Limits limits,
    Map<String, String> properties,
    Optional<String> timestamps) {

  /** The user made at the first start, and the name that embedded connections run under. */
  public static final String ADMIN = "admin";

  /** The one connection setting that belongs to the Avatica endpoint and not to the driver. */
  public static final String TIMESTAMPS = "timestamps";

  /** Whoever can open the home's files. No entry could restrict them. */
  public static User owner(Limits limits) {
    return new User(
        ADMIN, Role.ADMIN, Optional.empty(), Optional.empty(), limits, Map.of(), Optional.empty());
  }

  static User read(String name, Section entry, Limits defaults) throws ConfigException {
    boolean restricted = entry.keys().contains("databases");
    Map<String, String> properties = entry.section("properties").asMap();
    Optional<String> timestamps = Optional.ofNullable(properties.remove(TIMESTAMPS));
    DriverProperties.check(entry, "properties", properties);
    return new User(
        name,
        entry.value("role", Role::parse).orElse(Role.READER),
        restricted ? Optional.of(entry.texts("databases")) : Optional.empty(),
        entry.text("service_account"),
        Limits.read(entry.section("limits"), defaults),
        properties,
        timestamps);
  }

  public boolean mayReach(String database) {
    return databases.map(names -> names.stream().anyMatch(database::equalsIgnoreCase)).orElse(true);
  }
}
