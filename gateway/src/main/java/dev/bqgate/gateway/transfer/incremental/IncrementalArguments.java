package dev.bqgate.gateway.transfer.incremental;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The arguments that make a procedure incremental. */
public final class IncrementalArguments {
  public static final Argument<List<String>> COLUMNS =
      Argument.names(
          "incremental_columns",
          "The cursor: columns that grow, compared in order. Later runs bring only new rows.");
  public static final Argument<String> LOOKBACK =
      Argument.text(
          "lookback",
          "How far before the watermark to look for late rows: a time such as `30m`, or a number"
              + " for an integer cursor.");
  public static final Argument<Boolean> UNIQUE_CURSOR =
      Argument.flag(
              "unique_cursor",
              "Promises that each new row's cursor is above every earlier one, so that rows that"
                  + " tie with the watermark need not be remembered.")
          .byDefault("false");
  public static final Argument<String> WATERMARK_NAME =
      Argument.of(
          "watermark_name",
          SqlType.STRING,
          IncrementalArguments::watermarkName,
          "Keeps the positions of several sources that feed one target apart.");

  public static final List<Argument<?>> ALL =
      List.of(COLUMNS, LOOKBACK, UNIQUE_CURSOR, WATERMARK_NAME);

  private IncrementalArguments() {}

  public static void check(Arguments arguments) throws SQLException {
    if (!arguments.isGiven(COLUMNS)
        && (arguments.isGiven(LOOKBACK) || arguments.get(UNIQUE_CURSOR))) {
      throw arguments.mistake("lookback and unique_cursor need incremental_columns.");
    }
    if (arguments.isGiven(LOOKBACK) && arguments.get(UNIQUE_CURSOR)) {
      throw arguments.mistake(
          "lookback is for late rows, and unique_cursor promises that there are none. Give one.");
    }
  }

  /** The cursor that a call asks for, among the source's columns. */
  public static Optional<Cursor> cursor(Arguments arguments, List<Field> fields)
      throws SQLException {
    if (!arguments.isGiven(COLUMNS)) {
      return Optional.empty();
    }
    return Optional.of(
        Cursor.of(
            fields,
            arguments.get(COLUMNS),
            arguments.find(LOOKBACK),
            arguments.get(UNIQUE_CURSOR)));
  }

  public static WatermarkKey key(Arguments arguments, String target) {
    return new WatermarkKey(target, arguments.find(WATERMARK_NAME).orElse(""));
  }

  private static String watermarkName(String text) {
    if (!text.matches("[\\p{L}\\p{N}_.-]{1,64}")) {
      throw new IllegalArgumentException("must be up to 64 letters, digits, dots, dashes or _");
    }
    return text;
  }
}
