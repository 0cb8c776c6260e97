package dev.bqgate.sandbox.fault;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * One request, as it arrived.
 *
 * @param path the URL's path, or over gRPC the name of the table or stream
 * @param parameters the URL's query parameters
 * @param headers the headers, with names in lower case
 * @param body JSON text; over gRPC, the message in proto3 JSON. Uploaded and appended data is left
 *     out
 */
public record Request(
    Call call,
    String path,
    Map<String, String> parameters,
    Map<String, String> headers,
    String body) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The body as a tree, for look-ups such as {@code json().at("/configuration/query/query")}. */
  public JsonNode json() {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the path, a parameter or the body holds the text. */
  public boolean contains(String text) {
    return path.contains(text)
        || body.contains(text)
        || parameters.values().stream().anyMatch(value -> value.contains(text));
  }
}
