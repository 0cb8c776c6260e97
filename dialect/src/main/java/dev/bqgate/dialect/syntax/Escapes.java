package dev.bqgate.dialect.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** The backslash escapes that strings, bytes and quoted names share. */
final class Escapes {
  private static final String LETTERS = "abfnrtv\\?\"'`";
  private static final String MEANINGS = "\007\b\f\n\r\t\013\\?\"'`";

  private Escapes() {}

  static String quote(String text, char quote) {
    StringBuilder out = new StringBuilder(text.length() + 2).append(quote);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == quote || c == '\\') {
        out.append('\\').append(c);
      } else if (c == '\n' || c == '\r' || c == '\t') {
        out.append('\\').append(LETTERS.charAt(MEANINGS.indexOf(c)));
      } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    return out.append(quote).toString();
  }

  /** Reads the inside of a string or quoted name, where a numeric escape is a code point. */
  static String decodeText(String body) {
    return body.indexOf('\\') < 0 ? body : new String(decode(body, false), UTF_8);
  }

  /** Reads the inside of a bytes literal, where a numeric escape is one byte. */
  static byte[] decodeBytes(String body) {
    return decode(body, true);
  }

  private static byte[] decode(String body, boolean bytes) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(body.length());
    int from = 0;
    for (int slash; (slash = body.indexOf('\\', from)) >= 0; ) {
      out.writeBytes(body.substring(from, slash).getBytes(UTF_8));
      char letter = slash + 1 < body.length() ? body.charAt(slash + 1) : ' ';
      int length =
          switch (letter) {
            case 'x', 'X', '0', '1', '2', '3' -> 4;
            case 'u' -> bytes ? 2 : 6;
            case 'U' -> bytes ? 2 : 10;
            default -> 2;
          };
      from = Math.min(body.length(), slash + length);
      String escape = body.substring(slash, from);
      int value = escape.length() == length ? valueOf(escape) : -1;
      if (!Character.isValidCodePoint(value) || (value >= 0xD800 && value <= 0xDFFF)) {
        throw new IllegalArgumentException("Illegal escape sequence: " + escape);
      }
      out.writeBytes(bytes ? new byte[] {(byte) value} : Character.toString(value).getBytes(UTF_8));
    }
    out.writeBytes(body.substring(from).getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Returns -1 for a malformed escape. */
  private static int valueOf(String escape) {
    if (escape.length() == 2) {
      int index = LETTERS.indexOf(escape.charAt(1));
      return index < 0 ? -1 : MEANINGS.charAt(index);
    }
    if (TokenScanner.isDigit(escape.charAt(1))) {
      return escape.matches(".[0-7]+") ? Integer.parseInt(escape.substring(1), 8) : -1;
    }
    return escape.matches("..\\p{XDigit}+") ? HexFormat.fromHexDigits(escape.substring(2)) : -1;
  }
}
