package dev.bqgate.sandbox.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bqgate.sandbox.fault.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a MIME multipart body. Text here is Latin-1, so that each character is one byte. */
final class Multipart {
  private static final Pattern BOUNDARY = Pattern.compile("boundary=\"?([^\";]+)");
  private static final Pattern BLANK_LINE = Pattern.compile("(\\A|\r?\n)\r?\n");

  /** Headers, with names in lower case, and what follows them. */
  record Part(Map<String, String> headers, String content) {
    static Part parse(String text) {
      Matcher blank = BLANK_LINE.matcher(text);
      boolean hasContent = blank.find();
      Map<String, String> headers = new TreeMap<>();
      (hasContent ? text.substring(0, blank.start()) : text)
          .lines()
          .map(line -> line.split(":", 2))
          .filter(pair -> pair.length == 2)
          .forEach(pair -> headers.put(pair[0].toLowerCase(Locale.ROOT), pair[1].strip()));
      return new Part(headers, hasContent ? text.substring(blank.end()) : "");
    }

    byte[] bytes() {
      return content.getBytes(ISO_8859_1);
    }
  }

  private Multipart() {}

  static List<Part> split(String contentType, byte[] body) {
    Matcher boundary = BOUNDARY.matcher(contentType);
    if (!boundary.find()) {
      throw ApiException.invalid("A multipart request needs a boundary in its Content-Type.");
    }
    String text = new String(body, ISO_8859_1);
    Matcher delimiter =
        Pattern.compile("(?:\\A|\r?\n)--" + Pattern.quote(boundary.group(1)) + "(--|\r?\n)")
            .matcher(text);
    List<Part> parts = new ArrayList<>();
    for (int start = -1; delimiter.find(); start = delimiter.end()) {
      if (start >= 0) {
        parts.add(Part.parse(text.substring(start, delimiter.start())));
      }
      if (delimiter.group(1).equals("--")) {
        return parts;
      }
    }
    throw ApiException.invalid("Missing end boundary in multipart body.");
  }
}
