package dev.bqgate.sandbox.engine.function.library;

import dev.bqgate.sandbox.engine.function.Library;
import java.util.regex.Pattern;

/** Every function and operator that the sandbox implements. */
public final class Builtins {
  public static final Library LIBRARY = new Library();

  /**
   * Functions that BigQuery has and the sandbox lacks. Any other unknown name is the user's error.
   */
  private static final Pattern MISSING =
      Pattern.compile(
          "(ST|S2|APPROX|JSON|LAX|RANGE|ARRAY|TEXT|DLP|KLL)_\\w+|(HLL_COUNT|KLL_QUANTILES|NET|AEAD|KEYS|ML|AI|OBJ)\\.\\w+|\\w+_(DISTANCE|BUCKET)|DETERMINISTIC_\\w+|GENERATE_\\w+|COLLATE|SOUNDEX|SEARCH|TYPEOF|BAG_OF_WORDS|TF_IDF|PARSE_(BIG)?NUMERIC");

  static {
    MathFunctions.declare(LIBRARY);
    TextFunctions.declare(LIBRARY);
    RegexFunctions.declare(LIBRARY);
    EncodingFunctions.declare(LIBRARY);
    TimeFunctions.declare(LIBRARY);
    SpanFunctions.declare(LIBRARY);
    ArrayFunctions.declare(LIBRARY);
    JsonFunctions.declare(LIBRARY);
    NetFunctions.declare(LIBRARY);
    GeographyFunctions.declare(LIBRARY);
    ConditionalFunctions.declare(LIBRARY);
    AggregateFunctions.declare(LIBRARY);
    WindowFunctions.declare(LIBRARY);
  }

  private Builtins() {}

  public static boolean isMissing(String name) {
    return MISSING.matcher(name).matches();
  }
}
