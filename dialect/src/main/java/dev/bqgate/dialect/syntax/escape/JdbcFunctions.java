package dev.bqgate.dialect.syntax.escape;

import dev.bqgate.dialect.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The scalar functions of {@code {fn ...}}, by the groups that DatabaseMetaData lists them in. */
public final class JdbcFunctions {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d)");

  /** GoogleSQL for each name and number of arguments. Any other call passes through unchanged. */
  private static final Map<String, String> TEMPLATES = new HashMap<>();

  public static final List<String> NUMERIC =
      declare(
          "ABS ACOS ASIN ATAN ATAN2 CEILING COS COT EXP FLOOR LOG LOG10 MOD POWER RAND ROUND SIGN SIN SQRT TAN",
          """
          DEGREES/1 (($1) * 180 / ACOS(-1))
          PI/0 ACOS(-1)
          RADIANS/1 (($1) * ACOS(-1) / 180)
          TRUNCATE/2 TRUNC($1, $2)
          """);

  public static final List<String> STRING =
      declare(
          "ASCII CHAR_LENGTH CHARACTER_LENGTH CONCAT LEFT OCTET_LENGTH REPEAT REPLACE RIGHT SOUNDEX SUBSTRING",
          """
          CHAR/1 CHR($1)
          INSERT/4 CONCAT(SUBSTR($1, 1, ($2) - 1), $4, SUBSTR($1, ($2) + ($3)))
          LCASE/1 LOWER($1)
          LENGTH/1 LENGTH(RTRIM($1, ' '))
          LOCATE/2 STRPOS($2, $1)
          LOCATE/3 INSTR($2, $1, $3)
          LTRIM/1 LTRIM($1, ' ')
          RTRIM/1 RTRIM($1, ' ')
          SPACE/1 REPEAT(' ', $1)
          UCASE/1 UPPER($1)
          """);

  public static final List<String> TIME_DATE =
      declare(
          "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP EXTRACT TIMESTAMPADD TIMESTAMPDIFF",
          """
          CURDATE/0 CURRENT_DATE()
          CURTIME/0 CURRENT_TIME()
          DAYNAME/1 FORMAT_DATE('%A', CAST($1 AS DATE))
          DAYOFMONTH/1 EXTRACT(DAY FROM $1)
          DAYOFWEEK/1 EXTRACT(DAYOFWEEK FROM $1)
          DAYOFYEAR/1 EXTRACT(DAYOFYEAR FROM $1)
          HOUR/1 EXTRACT(HOUR FROM $1)
          MINUTE/1 EXTRACT(MINUTE FROM $1)
          MONTH/1 EXTRACT(MONTH FROM $1)
          MONTHNAME/1 FORMAT_DATE('%B', CAST($1 AS DATE))
          NOW/0 CURRENT_TIMESTAMP()
          QUARTER/1 EXTRACT(QUARTER FROM $1)
          SECOND/1 EXTRACT(SECOND FROM $1)
          WEEK/1 EXTRACT(ISOWEEK FROM $1)
          YEAR/1 EXTRACT(YEAR FROM $1)
          """);

  public static final List<String> SYSTEM =
      declare(
          "CONVERT IFNULL",
          """
          DATABASE/0 @@project_id
          USER/0 SESSION_USER()
          """);

  private JdbcFunctions() {}

  private static List<String> declare(String otherNames, String templates) {
    List<String> names = new ArrayList<>(List.of(otherNames.split(" ", -1)));
    for (String line : templates.lines().toList()) {
      String[] signatureAndTemplate = line.split(" ", 2);
      TEMPLATES.put(signatureAndTemplate[0], signatureAndTemplate[1]);
      names.add(line.substring(0, line.indexOf('/')));
    }
    return names.stream().distinct().sorted().toList();
  }

  static String translate(String name, List<String> arguments) {
    String signature = name.toUpperCase(Locale.ROOT) + "/" + arguments.size();
    String template =
        switch (signature) {
          case "CONVERT/2" -> "CAST($1 AS " + type(arguments.get(1)) + ")";
          case "TIMESTAMPADD/3" ->
              "TIMESTAMP(DATETIME_ADD(CAST($3 AS DATETIME), INTERVAL $2 %s))"
                  .formatted(unit(arguments.get(0)));
          case "TIMESTAMPDIFF/3" ->
              "DATETIME_DIFF(CAST($3 AS DATETIME), CAST($2 AS DATETIME), %s)"
                  .formatted(unit(arguments.get(0)));
          default -> TEMPLATES.get(signature);
        };
    return template == null
        ? name + "(" + String.join(", ", arguments) + ")"
        : fill(template, arguments);
  }

  /** A template that would repeat or reorder question marks reads them once, from a struct. */
  private static String fill(String template, List<String> arguments) {
    List<Integer> withMarks = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      if (SqlText.scan(arguments.get(i)).positionalParameters() > 0) {
        withMarks.add(i);
      }
    }
    List<Integer> uses =
        PLACEHOLDER
            .matcher(template)
            .results()
            .map(use -> Integer.parseInt(use.group(1)) - 1)
            .filter(withMarks::contains)
            .toList();
    if (uses.equals(withMarks)) {
      return substitute(template, arguments);
    }
    List<String> bound = new ArrayList<>(arguments);
    List<String> fields = new ArrayList<>();
    for (int i : withMarks) {
      bound.set(i, "_argument" + i);
      fields.add(arguments.get(i) + " AS " + bound.get(i));
    }
    return "(SELECT %s FROM UNNEST([STRUCT(%s)]))"
        .formatted(substitute(template, bound), String.join(", ", fields));
  }

  private static String substitute(String template, List<String> arguments) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            use -> Matcher.quoteReplacement(arguments.get(Integer.parseInt(use.group(1)) - 1)));
  }

  private static String type(String jdbcType) {
    String name = jdbcType.toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "");
    return switch (name) {
      case "BIGINT", "INTEGER", "SMALLINT", "TINYINT" -> "INT64";
      case "DOUBLE", "FLOAT", "REAL" -> "FLOAT64";
      case "DECIMAL", "NUMERIC" -> "NUMERIC";
      case "BIT", "BOOLEAN" -> "BOOL";
      case "CHAR", "VARCHAR", "LONGVARCHAR", "NCHAR", "NVARCHAR", "LONGNVARCHAR", "CLOB" ->
          "STRING";
      case "BINARY", "VARBINARY", "LONGVARBINARY", "BLOB" -> "BYTES";
      case "DATE", "TIME", "TIMESTAMP" -> name;
      default -> throw new IllegalArgumentException("CONVERT knows no type " + jdbcType);
    };
  }

  private static String unit(String interval) {
    String name = interval.toUpperCase(Locale.ROOT).replaceFirst("^SQL_TSI_", "");
    return switch (name) {
      case "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR" -> name;
      default ->
          throw new IllegalArgumentException(
              "Expected an interval from SQL_TSI_SECOND to SQL_TSI_YEAR but got " + interval);
    };
  }
}
