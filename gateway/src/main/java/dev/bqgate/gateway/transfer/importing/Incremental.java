package dev.bqgate.gateway.transfer.importing;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.importing.source.SourceArguments;
import dev.bqgate.gateway.transfer.incremental.IncrementalArguments;
import java.sql.SQLException;
import java.util.Locale;

/** How an import finds the rows that are new. */
enum Incremental {
  OFF,
  CURSOR,
  APPENDS;

  static final Argument<Incremental> ARGUMENT =
      Argument.of(
          "incremental",
          SqlType.STRING,
          Incremental::parse,
          "`appends` takes a snapshot and then follows the table's change history, with no cursor."
              + " `incremental_columns` implies TRUE.");

  static Incremental parse(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "false", "no", "off" -> OFF;
      case "true", "yes", "on" -> CURSOR;
      case "appends" -> APPENDS;
      default -> throw new IllegalArgumentException("must be true, false or 'appends'");
    };
  }

  static Incremental of(Arguments arguments) {
    return arguments
        .find(ARGUMENT)
        .orElse(arguments.isGiven(IncrementalArguments.COLUMNS) ? CURSOR : OFF);
  }

  static void check(Arguments arguments) throws SQLException {
    Incremental kind = of(arguments);
    if ((kind == CURSOR) != arguments.isGiven(IncrementalArguments.COLUMNS)) {
      throw kind == CURSOR
          ? arguments.mistake("incremental => true needs incremental_columns.")
          : arguments.mistake("incremental_columns cannot go with that value of incremental.");
    }
    if (kind == APPENDS && arguments.isGiven(SourceArguments.QUERY)) {
      throw arguments.mistake("only a table has a change history. Give incremental_columns.");
    }
    IncrementalArguments.check(arguments);
  }
}
