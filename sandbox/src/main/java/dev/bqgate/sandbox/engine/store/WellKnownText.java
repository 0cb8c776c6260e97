package dev.bqgate.sandbox.engine.store;

import static dev.bqgate.sandbox.fault.ApiException.notImplemented;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;

/** GEOGRAPHY is kept as its text, spaced as BigQuery writes it. Its vertices are not reordered. */
final class WellKnownText {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)(?: EMPTY|\\([-+.,()\\w ]+\\))");

  private WellKnownText() {}

  static String normalize(String text) {
    String spaced =
        Ascii.toUpperCase(text.strip())
            .replaceAll("\\s+", " ")
            .replaceAll(" ?([(),]) ?", "$1")
            .replace(",", ", ");
    if (SHAPE.matcher(spaced).matches()) {
      return spaced.replaceAll("(?<=\\d)E", "e");
    }
    if (spaced.startsWith("{") || spaced.matches("[0-9A-F]{18,}")) {
      throw notImplemented("GEOGRAPHY from GeoJSON or WKB; write it as WKT");
    }
    throw new IllegalArgumentException("Invalid GEOGRAPHY: '" + text + "' is not WKT");
  }
}
