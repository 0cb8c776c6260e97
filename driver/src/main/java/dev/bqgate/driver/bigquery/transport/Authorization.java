package dev.bqgate.driver.bigquery.transport;

import static java.net.HttpURLConnection.HTTP_PROXY_AUTH;

import com.google.api.client.http.HttpResponseException;
import com.google.auth.Credentials;
import com.google.common.base.Throwables;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.Settings;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.http.ConnectionClosedException;
import org.apache.http.NoHttpResponseException;

/** The headers that say who is calling and why, for REST and gRPC alike. */
public final class Authorization {
  private final Optional<? extends Credentials> credentials;
  private final Optional<String> requestReason;

  /**
   * @param credentials absent for a stand-in that asks for none
   */
  public Authorization(Optional<? extends Credentials> credentials, Settings settings) {
    this.credentials = credentials;
    this.requestReason = settings.get(Options.REQUEST_REASON);
  }

  /** Blocks while a token is fetched. */
  Map<String, List<String>> headers(URI address) throws ServiceError {
    Map<String, List<String>> headers = new HashMap<>();
    requestReason.ifPresent(reason -> headers.put("x-goog-request-reason", List.of(reason)));
    if (credentials.isPresent()) {
      try {
        headers.putAll(credentials.get().getRequestMetadata(address));
      } catch (IOException | IllegalArgumentException e) {
        throw tokenFailure(e);
      }
    }
    return headers;
  }

  /** Replaces a token that the service has refused. Returns false if there is no other. */
  public boolean renew() {
    try {
      if (credentials.isPresent()) {
        credentials.get().refresh();
      }
      return credentials.isPresent();
    } catch (IOException | IllegalStateException cannotRenew) {
      return false;
    }
  }

  /** No request follows a failure to get its token, so none of these leaves an outcome open. */
  private static ServiceError tokenFailure(Exception failure) {
    HttpResponseException reply = ServiceError.causeOf(failure, HttpResponseException.class);
    ServiceError error = ServiceError.from(reply == null ? failure : reply);
    String message = "Could not get an access token: " + error.getMessage();
    if (reply == null ? !error.isPassing() : error.status() == HTTP_PROXY_AUTH) {
      return error;
    }
    boolean passing =
        reply != null
            ? error.isPassing()
            : error.reason().equals(ServiceError.UNREACHABLE) || isNetworkFault(failure);
    return new ServiceError(
        passing ? ServiceError.UNREACHABLE : ServiceError.AUTH_ERROR, 0, message, null);
  }

  private static boolean isNetworkFault(Exception failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof NoHttpResponseException
                    || cause instanceof ConnectionClosedException);
  }
}
