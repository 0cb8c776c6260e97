package dev.bqgate.sandbox.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Effects;
import dev.bqgate.sandbox.fault.Request;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** A routed request, as its handler sees it. */
public final class Exchange {
  private final String method;
  private final Request request;
  private final Matcher path;
  private final InputStream content;
  private final Effects effects;

  Exchange(String method, Request request, Matcher path, InputStream content, Effects effects) {
    this.method = method;
    this.request = request;
    this.path = path;
    this.content = content;
    this.effects = effects;
  }

  public String method() {
    return method;
  }

  String rawPath() {
    return path.group();
  }

  /** The decoded value of a {@code {name}} in the route. */
  public String path(String name) {
    return Router.decodePath(path.group(name));
  }

  public @Nullable String parameter(String name) {
    String value = request.parameters().get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public String parameter(String name, String fallback) {
    String value = parameter(name);
    return value == null ? fallback : value;
  }

  public boolean flag(String name) {
    return Boolean.parseBoolean(parameter(name));
  }

  /** A parameter that is a count, an offset or an id, and so cannot be negative. */
  public long number(String name, long fallback) {
    String value = parameter(name);
    if (value == null) {
      return fallback;
    }
    long number = Json.parseNumber(name, value);
    if (number < 0) {
      throw ApiException.invalid("Invalid value for " + name + ": " + value);
    }
    return number;
  }

  /** The header of this lower-case name, or the empty string. */
  public String header(String name) {
    return request.headers().getOrDefault(name, "");
  }

  /** The address under which the client reached this server. */
  public String origin() {
    return "http://" + header("host");
  }

  public String body() {
    return request.body();
  }

  public ObjectNode json() {
    return Json.parseObject(request.body());
  }

  /** The body of an upload, which is streamed and not logged. */
  public InputStream content() {
    return content;
  }

  public Effects effects() {
    return effects;
  }

  /**
   * Puts the page that was asked for into a list reply, in the order of the items' keys. A token is
   * the last key seen, so items that come and go never shift a later page.
   */
  public <T> void page(
      ObjectNode reply,
      String name,
      List<T> items,
      int standardSize,
      Function<T, String> key,
      Function<T, JsonNode> toJson) {
    Json.putList(reply, name, page(reply, items, standardSize, key), toJson);
  }

  /** Returns the page that was asked for, and puts the next token, if any, into the reply. */
  public <T> List<T> page(
      ObjectNode reply, List<T> items, int standardSize, Function<T, String> key) {
    String after = PageTokens.decode(parameter("pageToken", ""));
    long asked = number("maxResults", 0);
    long size = Math.min(asked == 0 ? standardSize : Math.min(asked, 1000), effects.pageSize());
    List<T> rest =
        items.stream()
            .filter(item -> key.apply(item).compareTo(after) > 0)
            .sorted(Comparator.comparing(key))
            .toList();
    if (rest.size() <= size) {
      return rest;
    }
    List<T> page = rest.subList(0, (int) size);
    String last = page.isEmpty() ? after : key.apply(page.get(page.size() - 1));
    reply.put("nextPageToken", PageTokens.encode(last));
    return page;
  }
}
