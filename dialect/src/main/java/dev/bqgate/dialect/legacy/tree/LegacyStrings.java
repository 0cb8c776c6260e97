package dev.bqgate.dialect.legacy.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.dialect.legacy.report.Notes;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.syntax.Position;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads legacy string literals, whose escapes differ from GoogleSQL's. */
public final class LegacyStrings {
  private static final String LETTERS = "abfnrtv\\\"'";
  private static final String MEANINGS = "\007\b\f\n\r\t\013\\\"'";
  private static final Pattern ESCAPE = Pattern.compile("(?s)(?:\\\\x\\p{XDigit}{2})++|\\\\.");

  private LegacyStrings() {}

  public static String decode(String token, Position at, Notes notes) {
    boolean raw = Character.isLetter(token.charAt(0));
    String body = token.substring(raw ? 2 : 1, token.length() - 1).replace("\r\n", "\n");
    return raw
        ? body
        : ESCAPE
            .matcher(body)
            .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape.group(), at, notes)));
  }

  private static String meaning(String escape, Position at, Notes notes) {
    if (escape.startsWith("\\x") && escape.length() > 2) {
      String text = new String(HexFormat.of().parseHex(escape.replace("\\x", "")), UTF_8);
      if (text.contains("\uFFFD")) {
        throw new TranslationException(
            "The bytes " + escape + " are not UTF-8. Write the character itself", at);
      }
      if (text.chars().anyMatch(c -> c >= 0x80)) {
        notes.add(at, "Escapes above \\x7F are read as bytes of UTF-8.");
      }
      return text;
    }
    int known = LETTERS.indexOf(escape.charAt(1));
    if (known >= 0) {
      return MEANINGS.substring(known, known + 1);
    }
    if (escape.charAt(1) >= '0' && escape.charAt(1) <= '7') {
      throw new TranslationException(
          "Legacy SQL has no octal escape such as " + escape + ". Use \\xDD or a raw string", at);
    }
    notes.add(
        at,
        "An escape that legacy SQL does not list, such as "
            + escape.strip()
            + ", keeps its backslash.");
    return escape;
  }
}
