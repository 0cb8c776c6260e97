package dev.bqgate.driver.bigquery.transport;

import com.google.common.net.InetAddresses;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Service;
import dev.bqgate.driver.option.Settings;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The address of each Google service. */
public final class Endpoints {

  private final Map<Service, URI> overrides;
  private final String universe;

  public Endpoints(Settings settings) {
    universe = settings.get(Options.UNIVERSE_DOMAIN);
    overrides = settings.endpoints();
  }

  /** Whether BigQuery is a plaintext stand-in, in which case none of Google may be contacted. */
  public boolean isolated() {
    URI bigQuery = overrides.get(Service.BIGQUERY);
    return bigQuery != null && bigQuery.getScheme().equals("http");
  }

  public boolean isAvailable(Service service) {
    return overrides.containsKey(service) || !isolated();
  }

  /** Whether calls to the service would go to its public address while BigQuery's do not. */
  public boolean leavesPrivateRoute(Service service) {
    URI bigQuery = overrides.get(Service.BIGQUERY);
    return bigQuery != null
        && !bigQuery.getHost().equals(Service.BIGQUERY.host(universe))
        && !overrides.containsKey(service);
  }

  /** The service's root, without a final slash, to which paths such as /bigquery/v2 are added. */
  public URI of(Service service) throws SQLException {
    if (!isAvailable(service)) {
      throw SqlState.BAD_CONFIGURATION.error(unavailable(service));
    }
    URI override = overrides.get(service);
    return URI.create(
        override == null
            ? "https://" + service.host(universe)
            : override.toString().replaceFirst("(/bigquery/v2|/storage/v1)?/*$", ""));
  }

  /**
   * Where a call that a credential makes really goes. Credential files name Google's addresses
   * themselves, so overrides are applied to the calls.
   */
  URI reroute(URI address) throws ServiceError {
    Service service = tokenService(address);
    URI override = service == null ? null : overrides.get(service);
    if (override != null) {
      boolean wholeAddress = service != Service.IAM && override.getPath().length() > 1;
      return wholeAddress
          ? override
          : URI.create(override.toString().replaceFirst("/+$", "") + address.getRawPath());
    }
    if (isolated() && !isLoopback(address)) {
      throw ServiceError.refused(
          service != null
              ? unavailable(service)
              : "BIGQUERY is an http:// address, so " + address.getHost() + " is not contacted.");
    }
    return address;
  }

  /** Whether a key or a refresh token may be sent to an address that a credential file names. */
  public boolean isTokenServer(URI address) {
    return isLoopback(address)
        || address.equals(overrides.get(Service.OAUTH2))
        || ("https".equals(address.getScheme()) && tokenService(address) == Service.OAUTH2);
  }

  private @Nullable Service tokenService(URI address) {
    String host = address.getHost();
    for (Service service : List.of(Service.OAUTH2, Service.STS, Service.IAM)) {
      if (service.host(universe).equals(host) || service.host("googleapis.com").equals(host)) {
        return service;
      }
    }
    // Older key files name these.
    boolean older = "accounts.google.com".equals(host) || "www.googleapis.com".equals(host);
    return older ? Service.OAUTH2 : null;
  }

  private static boolean isLoopback(URI address) {
    String host = address.getHost();
    return host != null
        && (host.equals("localhost")
            || (InetAddresses.isUriInetAddress(host)
                && InetAddresses.forUriString(host).isLoopbackAddress()));
  }

  private static String unavailable(Service service) {
    return "BIGQUERY is an http:// address, so %s is not contacted. Give it an address in EndpointOverrides."
        .formatted(service);
  }
}
