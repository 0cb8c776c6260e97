package dev.bqgate.driver.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.driver.option.Settings.Mode;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL taken apart. Any part of one may be a secret, so failures never quote it.
 *
 * @param head the text before the first semicolon
 * @param address BigQuery's for a direct connection, the gateway's for a remote one
 */
record ConnectionUrl(
    String head, Mode mode, Optional<URI> address, List<Map.Entry<String, String>> entries) {
  private static final String BIGQUERY = "jdbc:bigquery:";
  private static final String BQGATE = "jdbc:bqgate:";
  private static final int GATEWAY_PORT = 8765;
  private static final Pattern PORT_AFTER_PATH = Pattern.compile("(\\w+://[^/]+)(/.*):(\\d+)/?");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  static boolean accepts(String url) {
    return startsWith(url, BIGQUERY) || startsWith(url, BQGATE);
  }

  static ConnectionUrl parse(String url) {
    int semicolon = url.indexOf(';');
    String head = (semicolon < 0 ? url : url.substring(0, semicolon)).strip();
    List<Map.Entry<String, String>> entries =
        semicolon < 0 ? List.of() : entries(url, semicolon + 1);
    if (startsWith(head, BIGQUERY)) {
      String endpoint = head.substring(BIGQUERY.length()).replaceFirst("^//", "");
      Optional<URI> address =
          endpoint.isEmpty() ? Optional.empty() : Optional.of(address(endpoint));
      return new ConnectionUrl(head, Mode.DIRECT, address, entries);
    }
    if (startsWith(head, BQGATE + "//")) {
      URI gateway = gateway(head.substring(BQGATE.length()));
      return new ConnectionUrl(head, Mode.REMOTE, Optional.of(gateway), entries);
    }
    for (Mode mode : List.of(Mode.DIRECT, Mode.EMBEDDED)) {
      if (head.equalsIgnoreCase(BQGATE + mode + ":") || head.equalsIgnoreCase(BQGATE + mode)) {
        return new ConnectionUrl(head, mode, Optional.empty(), entries);
      }
    }
    throw new IllegalArgumentException(
        "it must start with jdbc:bigquery://ENDPOINT, jdbc:bqgate:direct:, jdbc:bqgate://HOST:PORT"
            + " or jdbc:bqgate:embedded:, and each Key=value must follow a semicolon");
  }

  /** Reads {@code [scheme://]host[:port][path][:port]}. */
  static URI address(String text) {
    String address = text.contains("://") ? text : "https://" + text;
    Matcher portLast = PORT_AFTER_PATH.matcher(address);
    if (portLast.matches()) {
      String root = portLast.group(1);
      address =
          (root.matches(".*:\\d+") ? root : root + ":" + portLast.group(3)) + portLast.group(2);
    }
    try {
      URI uri = new URI(address);
      if (uri.getHost() != null
          && List.of("http", "https").contains(uri.getScheme())
          && uri.getPort() <= 65_535
          && uri.getUserInfo() == null
          && uri.getQuery() == null
          && uri.getFragment() == null
          && !uri.getPath().contains("=")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the text.
    }
    throw new IllegalArgumentException(
        "expected an address such as https://host:port, with no user name or ?query in it");
  }

  /** Escapes a value so that {@link #parse} reads it back. */
  static String encode(String value) {
    return value.replace("%", "%25").replace(";", "%3B");
  }

  private static URI gateway(String authority) {
    URI uri = address("http:" + authority);
    int port = uri.getPort() < 0 ? GATEWAY_PORT : uri.getPort();
    return URI.create("http://" + uri.getHost() + ":" + port + uri.getRawPath());
  }

  private static List<Map.Entry<String, String>> entries(String url, int from) {
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    for (int start = from; start < url.length(); ) {
      int end = next(url, ';', start);
      int equals = url.substring(start, end).indexOf('=');
      if (equals >= 0) {
        String key = url.substring(start, start + equals).strip();
        int value = start + equals + 1;
        if (key.equalsIgnoreCase("PartnerToken") && url.startsWith("(", value)) {
          int close = url.indexOf(')', value);
          end = close < 0 ? end : next(url, ';', close);
        }
        entries.add(Map.entry(key, decode(url.substring(value, end))));
      } else if (!url.substring(start, end).isBlank()) {
        throw new IllegalArgumentException(
            "setting %d has no '='; write a semicolon inside a value as %%3B"
                .formatted(entries.size() + 1));
      }
      start = end + 1;
    }
    return entries;
  }

  private static int next(String text, char wanted, int from) {
    int index = text.indexOf(wanted, from);
    return index < 0 ? text.length() : index;
  }

  /** Leaves a plus alone, since keys in base64 hold it, and a percent sign that escapes nothing. */
  private static String decode(String value) {
    return ESCAPES
        .matcher(value)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }

  private static boolean startsWith(String text, String prefix) {
    return text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
