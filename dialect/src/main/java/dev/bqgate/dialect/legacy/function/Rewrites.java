package dev.bqgate.dialect.legacy.function;

import static dev.bqgate.dialect.legacy.model.Type.BOOLEAN;
import static dev.bqgate.dialect.legacy.model.Type.BYTES;
import static dev.bqgate.dialect.legacy.model.Type.FLOAT;
import static dev.bqgate.dialect.legacy.model.Type.INTEGER;
import static dev.bqgate.dialect.legacy.model.Type.NUMBER;
import static dev.bqgate.dialect.legacy.model.Type.STRING;
import static dev.bqgate.dialect.legacy.model.Type.TIMESTAMP;

import dev.bqgate.dialect.legacy.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scalar functions that need only their arguments converted and put into a template. */
final class Rewrites {
  /** A parameter that takes its argument as it is. */
  private static final Type ANY = Type.NULL;

  private static final Map<String, List<Rewrite>> BY_NAME = new HashMap<>();
  private static final Map<String, String> NOTES = new HashMap<>();

  /** In the template, {@code @a} is the first argument, {@code @b} the second, and so on. */
  record Rewrite(List<Type> parameters, Type result, String template) {}

  static {
    datesAndTimes();
    strings();
    mathematics();
    addresses();
    define("IS_NULL", BOOLEAN, "@a IS NULL", ANY);
    define("IS_EXPLICITLY_DEFINED", BOOLEAN, "@a IS NOT NULL", ANY);
    define("CURRENT_USER", STRING, "SESSION_USER()");
  }

  private Rewrites() {}

  /** The forms of a function, one for each number of arguments. */
  static List<Rewrite> of(String function) {
    return BY_NAME.getOrDefault(function, List.of());
  }

  /** How the translation of a function differs from legacy SQL, if it does. */
  static @Nullable String note(String function) {
    return NOTES.get(function);
  }

  private static void datesAndTimes() {
    define("NOW", INTEGER, "UNIX_MICROS(CURRENT_TIMESTAMP())");
    define("CURRENT_TIMESTAMP", TIMESTAMP, "CURRENT_TIMESTAMP()");
    define("CURRENT_DATE", STRING, "FORMAT_TIMESTAMP('%Y-%m-%d', CURRENT_TIMESTAMP())");
    define("CURRENT_TIME", STRING, "FORMAT_TIMESTAMP('%H:%M:%S', CURRENT_TIMESTAMP())");
    define("DATE", STRING, "FORMAT_TIMESTAMP('%Y-%m-%d', @a)", TIMESTAMP);
    define("TIME", STRING, "FORMAT_TIMESTAMP('%H:%M:%S', @a)", TIMESTAMP);
    define("DATEDIFF", INTEGER, "DATE_DIFF(DATE(@a), DATE(@b), DAY)", TIMESTAMP, TIMESTAMP);
    define(
        "YEAR QUARTER MONTH DAY DAYOFYEAR DAYOFWEEK HOUR MINUTE SECOND",
        INTEGER,
        "EXTRACT($ FROM @a)",
        TIMESTAMP);
    define("WEEK", INTEGER, "DATE_DIFF(DATE(@a), DATE_TRUNC(DATE(@a), YEAR), WEEK) + 1", TIMESTAMP);
    define("FORMAT_UTC_USEC", STRING, "FORMAT_TIMESTAMP('%Y-%m-%d %H:%M:%E6S', @a)", TIMESTAMP);
    define("STRFTIME_UTC_USEC", STRING, "FORMAT_TIMESTAMP(@b, @a)", TIMESTAMP, STRING);
    define("SEC_TO_TIMESTAMP", TIMESTAMP, "TIMESTAMP_SECONDS(@a)", INTEGER);
    define("MSEC_TO_TIMESTAMP", TIMESTAMP, "TIMESTAMP_MILLIS(@a)", INTEGER);
    define("USEC_TO_TIMESTAMP", TIMESTAMP, "TIMESTAMP_MICROS(@a)", INTEGER);
    define("TIMESTAMP_TO_SEC", INTEGER, "UNIX_SECONDS(@a)", TIMESTAMP);
    define("TIMESTAMP_TO_MSEC", INTEGER, "UNIX_MILLIS(@a)", TIMESTAMP);
    define("TIMESTAMP_TO_USEC", INTEGER, "UNIX_MICROS(@a)", TIMESTAMP);
    for (String unit : List.of("HOUR", "DAY", "MONTH", "YEAR")) {
      define(
          "UTC_USEC_TO_" + unit,
          INTEGER,
          "UNIX_MICROS(TIMESTAMP_TRUNC(@a, " + unit + "))",
          TIMESTAMP);
    }
    define(
        "UTC_USEC_TO_WEEK",
        INTEGER,
        "UNIX_MICROS(TIMESTAMP_ADD(TIMESTAMP_TRUNC(@a, WEEK), INTERVAL @b DAY))",
        TIMESTAMP,
        INTEGER);
  }

  private static void strings() {
    define("LOWER UPPER", STRING, "$(@a)", STRING);
    define("LENGTH", INTEGER, "LENGTH(@a)", STRING);
    define("LEFT RIGHT SUBSTR", STRING, "$(@a, @b)", STRING, INTEGER);
    define("SUBSTR", STRING, "SUBSTR(@a, @b, @c)", STRING, INTEGER, INTEGER);
    define("LPAD RPAD", STRING, "$(@a, @b, @c)", STRING, INTEGER, STRING);
    define("LTRIM RTRIM", STRING, "$(@a, ' ')", STRING);
    define(
        "LTRIM RTRIM REGEXP_EXTRACT JSON_EXTRACT JSON_EXTRACT_SCALAR",
        STRING,
        "$(@a, @b)",
        STRING,
        STRING);
    define("REPLACE REGEXP_REPLACE", STRING, "$(@a, @b, @c)", STRING, STRING, STRING);
    define("INSTR", INTEGER, "STRPOS(@a, @b)", STRING, STRING);
    define("REGEXP_MATCH", BOOLEAN, "REGEXP_CONTAINS(@a, @b)", STRING, STRING);
    define("HEX_STRING", STRING, "FORMAT('%x', @a)", INTEGER);
    NOTES.put(
        "HEX_STRING",
        "HEX_STRING gives lower case without padding. Legacy SQL's form is not documented.");
    define("FARM_FINGERPRINT", INTEGER, "FARM_FINGERPRINT(@a)", ANY);
    define("SHA1", BYTES, "SHA1(@a)", ANY);
    define("TO_BASE64", STRING, "TO_BASE64(@a)", BYTES);
    define("FROM_BASE64", BYTES, "FROM_BASE64(@a)", STRING);
  }

  private static void mathematics() {
    define("ATAN ASINH CEIL FLOOR ROUND COS SIN TAN TANH", FLOAT, "$(@a)", FLOAT);
    define("ROUND", FLOAT, "ROUND(@a, @b)", FLOAT, INTEGER);
    define("ATAN2", FLOAT, "ATAN2(@a, @b)", FLOAT, FLOAT);
    define("ACOS ACOSH ASIN ATANH COSH SINH EXP LN LOG10 SQRT", FLOAT, "SAFE.$(@a)", FLOAT);
    define("POW", FLOAT, "SAFE.POW(@a, @b)", FLOAT, FLOAT);
    define("LOG", FLOAT, "SAFE.LN(@a)", FLOAT);
    define("LOG2", FLOAT, "SAFE.LOG(@a, 2)", FLOAT);
    define("PI", FLOAT, "ACOS(-1)");
    define("DEGREES", FLOAT, "@a * 180 / ACOS(-1)", FLOAT);
    define("RADIANS", FLOAT, "@a * ACOS(-1) / 180", FLOAT);
    define("ABS", NUMBER, "ABS(@a)", NUMBER);
    define("RAND", FLOAT, "RAND()");
    define("RAND", FLOAT, "RAND()", INTEGER);
    define("IS_INF IS_NAN", BOOLEAN, "$(@a)", FLOAT);
    define("BIT_COUNT", INTEGER, "BIT_COUNT(@a)", INTEGER);
  }

  private static void addresses() {
    define(
        "PARSE_IP",
        INTEGER,
        "IF(BYTE_LENGTH(NET.SAFE_IP_FROM_STRING(@a)) = 4, NET.IPV4_TO_INT64(NET.SAFE_IP_FROM_STRING(@a)), NULL)",
        STRING);
    define("FORMAT_IP", STRING, "NET.IP_TO_STRING(NET.IPV4_FROM_INT64(@a & 0xFFFFFFFF))", INTEGER);
    define("PARSE_PACKED_IP", BYTES, "NET.SAFE_IP_FROM_STRING(@a)", STRING);
    define("FORMAT_PACKED_IP", STRING, "NET.IP_TO_STRING(@a)", BYTES);
    String ifUrl = "IF(REGEXP_CONTAINS(@a, '^[^/]+://'), %s, NULL)";
    define("HOST", STRING, ifUrl.formatted("TRIM(NET.HOST(@a), '[]')"), STRING);
    define("DOMAIN", STRING, ifUrl.formatted("NET.REG_DOMAIN(@a)"), STRING);
    define("TLD", STRING, ifUrl.formatted("CONCAT('.', NET.PUBLIC_SUFFIX(@a))"), STRING);
    NOTES.put("HOST", "HOST becomes NET.HOST, which may read a malformed URL differently.");
    NOTES.put(
        "DOMAIN",
        "DOMAIN gives NULL for an IP address or an unknown suffix, where legacy SQL guessed.");
    NOTES.put(
        "TLD",
        "TLD gives NULL for an IP address or an unknown suffix, where legacy SQL gave '' or guessed.");
  }

  /** A dollar sign in the template stands for each of the names. */
  private static void define(String names, Type result, String template, Type... parameters) {
    for (String name : names.split(" ", -1)) {
      BY_NAME
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new Rewrite(List.of(parameters), result, template.replace("$", name)));
    }
  }
}
