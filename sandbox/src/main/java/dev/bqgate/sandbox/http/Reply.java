package dev.bqgate.sandbox.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** An HTTP reply. Whoever sends it closes its body. */
public final class Reply {
  /** The length of a body that is sent in chunks. */
  public static final long UNKNOWN_LENGTH = -1;

  final int status;
  final Map<String, String> headers = new LinkedHashMap<>();
  final InputStream body;
  final long length;
  boolean lost;
  boolean cut;

  /** A reply with the first {@code length} bytes of the stream as its body. */
  public Reply(int status, InputStream body, long length) {
    this.status = status;
    this.body = body;
    this.length = length;
  }

  public static Reply empty(int status) {
    return new Reply(status, InputStream.nullInputStream(), 0);
  }

  public static Reply json(JsonNode body) {
    return json(200, body);
  }

  static Reply bytes(int status, String type, byte[] body) {
    return new Reply(status, new ByteArrayInputStream(body), body.length)
        .header("Content-Type", type);
  }

  static Reply error(ApiException error) {
    ObjectNode body = Json.object();
    ObjectNode details =
        body.putObject("error").put("code", error.status()).put("message", error.getMessage());
    ObjectNode first = details.putArray("errors").addObject();
    first.put("message", error.getMessage()).put("domain", "global").put("reason", error.reason());
    if (error.reason().equals("invalidQuery")) {
      first.put("location", "q").put("locationType", "parameter");
    }
    details.put("status", error.canonicalCode());
    return json(error.status(), body);
  }

  public Reply header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  private static Reply json(int status, JsonNode body) {
    try {
      return bytes(status, "application/json; charset=UTF-8", Json.MAPPER.writeValueAsBytes(body));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
