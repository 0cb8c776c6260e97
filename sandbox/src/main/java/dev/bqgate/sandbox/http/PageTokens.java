package dev.bqgate.sandbox.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.sandbox.fault.ApiException;
import java.util.Base64;

/** Keeps page tokens opaque, so that no client comes to rely on what is in them. */
public final class PageTokens {
  private static final String PREFIX = "page";

  private PageTokens() {}

  public static String encode(String position) {
    return PREFIX
        + Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
  }

  /** The position in a token. That of the empty token is empty. */
  public static String decode(String token) {
    if (token.isEmpty()) {
      return "";
    }
    if (!token.startsWith(PREFIX)) {
      throw invalid(token);
    }
    try {
      return new String(Base64.getUrlDecoder().decode(token.substring(PREFIX.length())), UTF_8);
    } catch (IllegalArgumentException e) {
      throw invalid(token);
    }
  }

  public static ApiException invalid(String token) {
    return ApiException.invalid("Invalid page token: " + token);
  }
}
