package dev.bqgate.driver.bigquery.query;

import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.QueryDialect;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out which SQL a request is written in, and so what BigQuery gets. */
public final class Dialects {
  private static final Pattern PREFIX =
      Pattern.compile("\\s*#(legacy|standard)SQL\\b", Pattern.CASE_INSENSITIVE);

  private Dialects() {}

  public static Query resolve(Account account, Settings connection, Request request)
      throws SQLException {
    Settings settings = connection.with(request.options());
    QueryDialect dialect = settings.get(Options.QUERY_DIALECT);
    Matcher prefix = PREFIX.matcher(request.sql());
    if (prefix.lookingAt()) {
      dialect =
          prefix.group(1).equalsIgnoreCase("legacy") ? QueryDialect.BIG_QUERY : QueryDialect.SQL;
    }
    if (dialect == QueryDialect.ANSI) {
      throw SqlState.NOT_SUPPORTED.error(
          "QueryDialect=ANSI needs a gateway. Connect to jdbc:bqgate://HOST:PORT or jdbc:bqgate:embedded:.");
    }
    return new Query(
        account,
        request,
        settings,
        SqlText.scan(request.sql()),
        dialect == QueryDialect.BIG_QUERY,
        List.of());
  }
}
