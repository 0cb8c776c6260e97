package dev.bqgate.sandbox.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Effects;
import dev.bqgate.sandbox.fault.Faults;
import dev.bqgate.sandbox.fault.Request;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Finds the handler of a request, logs the request, and applies its faults around the handler. */
public final class Router {
  private static final int MAX_REQUEST_BYTES = 10 << 20;

  /** Serves one call. It reports a refusal by throwing. */
  public interface Handler {
    Reply handle(Exchange exchange) throws IOException;
  }

  private record Route(
      Call call,
      List<String> methods,
      Pattern path,
      Map<String, String> parameters,
      Handler handler) {
    boolean accepts(String method, Map<String, String> given) {
      return methods.contains(method)
          && parameters.entrySet().stream()
              .allMatch(
                  needed ->
                      given.containsKey(needed.getKey())
                          && given.get(needed.getKey()).startsWith(needed.getValue()));
    }
  }

  private final List<Route> routes = new ArrayList<>();
  private final Faults faults;

  public Router(Faults faults) {
    this.faults = faults;
  }

  /**
   * Adds a route. The first that fits a request serves it.
   *
   * @param methods such as {@code GET} or {@code PATCH,PUT}
   * @param template a path in which {@code {name}} is one segment, optionally followed by the
   *     parameters that must be present, as in {@code ?alt=media} or {@code ?upload_id}
   */
  public void add(Call call, String methods, String template, Handler handler) {
    String[] parts = template.split("\\?(?=\\w)", 2);
    Pattern path = Pattern.compile(parts[0].replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)") + "/?");
    Map<String, String> parameters = parseQuery(parts.length > 1 ? parts[1] : null);
    routes.add(new Route(call, List.of(methods.split(",")), path, parameters, handler));
  }

  Reply dispatch(String sentMethod, URI uri, Map<String, String> headers, InputStream body) {
    String method = headers.getOrDefault("x-http-method-override", sentMethod);
    try {
      Map<String, String> parameters = parseQuery(uri.getRawQuery());
      for (Route route : routes) {
        Matcher path = route.path.matcher(uri.getRawPath());
        if (route.accepts(method, parameters) && path.matches()) {
          boolean data = Uploads.carriesData(uri.getPath(), parameters);
          InputStream content =
              isCompressed(headers, parameters) ? new GZIPInputStream(body) : body;
          String text = data ? "" : readText(content);
          Request request = new Request(route.call, uri.getPath(), parameters, headers, text);
          return serve(
              route.handler,
              new Exchange(method, request, path, content, faults.intercept(request)));
        }
      }
      throw ApiException.notImplemented(method + " " + uri.getPath());
    } catch (IOException e) {
      return Reply.error(ApiException.invalid("The request's body could not be read: " + e));
    } catch (RuntimeException e) {
      return Reply.error(ApiException.from(e));
    }
  }

  private static Reply serve(Handler handler, Exchange exchange) {
    Effects effects = exchange.effects();
    Reply reply;
    try {
      effects.beforeWork();
      reply = handler.handle(exchange);
      finish(effects, reply);
    } catch (IOException | RuntimeException | Error e) {
      reply = Reply.error(ApiException.from(e));
    }
    reply.lost = effects.losesReply();
    reply.cut = effects.cutsReply();
    return reply;
  }

  private static void finish(Effects effects, Reply reply) throws IOException {
    try {
      effects.afterWork();
    } catch (RuntimeException e) {
      reply.body.close();
      throw e;
    }
  }

  /**
   * Google's clients gzip what they send. For a bare media upload that is the object's own form.
   */
  private static boolean isCompressed(Map<String, String> headers, Map<String, String> parameters) {
    return "gzip".equals(headers.get("content-encoding"))
        && !parameters.containsKey("contentEncoding");
  }

  private static String readText(InputStream content) throws IOException {
    byte[] bytes = content.readNBytes(MAX_REQUEST_BYTES + 1);
    if (bytes.length > MAX_REQUEST_BYTES) {
      throw new ApiException(
          400,
          "badRequest",
          "Request payload size exceeds the limit: " + MAX_REQUEST_BYTES + " bytes.");
    }
    return new String(bytes, UTF_8);
  }

  /** A repeated parameter's values are joined with commas. */
  private static Map<String, String> parseQuery(@Nullable String query) {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (query != null) {
      for (String pair : query.split("&", -1)) {
        String[] parts = pair.split("=", 2);
        String value = parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "";
        parameters.merge(URLDecoder.decode(parts[0], UTF_8), value, (a, b) -> a + "," + b);
      }
    }
    return parameters;
  }

  static String decodePath(String segment) {
    return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
  }
}
