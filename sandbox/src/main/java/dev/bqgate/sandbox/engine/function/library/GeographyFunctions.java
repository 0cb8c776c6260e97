package dev.bqgate.sandbox.engine.function.library;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.engine.function.Arguments;
import dev.bqgate.sandbox.engine.function.Library;
import dev.bqgate.sandbox.engine.store.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The GEOGRAPHY functions that need no geometry. */
final class GeographyFunctions {
  private GeographyFunctions() {}

  static void declare(Library library) {
    library.java(
        "ST_GEOGFROMTEXT,ST_GEOGFROM(STRING) -> GEOGRAPHY",
        a -> Values.accept(SqlType.GEOGRAPHY, a.text(0)));
    library.sql("ST_ASTEXT(GEOGRAPHY) -> STRING", "$0");
    library.java("ST_GEOGPOINT(FLOAT64, FLOAT64) -> GEOGRAPHY", GeographyFunctions::point);
    library.java("ST_X(GEOGRAPHY) -> FLOAT64", a -> coordinate(a.text(0), 1));
    library.java("ST_Y(GEOGRAPHY) -> FLOAT64", a -> coordinate(a.text(0), 2));
  }

  private static String point(Arguments a) {
    if (Double.isNaN(a.real(1)) || Math.abs(a.real(1)) > 90) {
      throw invalidQuery("ST_GeogPoint failed: Latitude must be between -90 and 90 degrees.");
    }
    return "POINT(%s %s)"
        .formatted(degrees(Math.IEEEremainder(a.real(0), 360)), degrees(a.real(1)));
  }

  private static String degrees(double value) {
    return new BigDecimal(value).round(new MathContext(15)).stripTrailingZeros().toPlainString();
  }

  private static double coordinate(String text, int index) {
    Matcher point = Pattern.compile("POINT\\((\\S+) (\\S+)\\)").matcher(text);
    if (!point.matches()) {
      throw invalidQuery("The argument must be a single point geography");
    }
    return Double.parseDouble(point.group(index));
  }
}
