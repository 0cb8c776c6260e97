package dev.bqgate.driver.bigquery.query;

import dev.bqgate.dialect.legacy.DialectHint;
import dev.bqgate.dialect.legacy.LegacyTranslator;
import dev.bqgate.dialect.legacy.Translation;
import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.legacy.RestSchemas;
import dev.bqgate.driver.option.LegacySql;
import dev.bqgate.driver.option.Options;
import dev.bqgate.driver.option.QueryDialect;
import dev.bqgate.driver.option.Settings;
import java.sql.SQLException;
import java.util.List;

/** Works out which SQL a request is written in, and so what BigQuery gets. */
public final class Dialects {
  private Dialects() {}

  /** What the text says of its dialect wins over the connection's setting. */
  public static Query resolve(
      Account account, Settings connection, Request request, Cancellation cancellation)
      throws SQLException {
    Settings settings = connection.with(request.options());
    QueryDialect dialect =
        switch (DialectHint.of(request.sql())) {
          case LEGACY -> QueryDialect.BIG_QUERY;
          case GOOGLE_SQL -> QueryDialect.SQL;
          case NONE -> settings.get(Options.QUERY_DIALECT);
        };
    if (dialect == QueryDialect.ANSI) {
      throw SqlState.NOT_SUPPORTED.error(
          "QueryDialect=ANSI needs a gateway. Connect to jdbc:bqgate://HOST:PORT or jdbc:bqgate:embedded:.");
    }
    boolean legacy = dialect == QueryDialect.BIG_QUERY;
    return legacy && settings.get(Options.LEGACY_SQL) == LegacySql.TRANSLATE
        ? translated(account, settings, request, cancellation)
        : new Query(account, request, settings, SqlText.scan(request.sql()), legacy, List.of());
  }

  private static Query translated(
      Account account, Settings settings, Request request, Cancellation cancellation)
      throws SQLException {
    Namespace defaults = Namespace.of(settings, account.project()).with(request);
    Translation translation =
        new RestSchemas(
                account.services().rest(), defaults.project(), defaults.dataset(), cancellation)
            .run(schemas -> LegacyTranslator.using(schemas).translate(request.sql()));
    return new Query(
        account,
        request.withSql(translation.sql()),
        settings,
        SqlText.scan(translation.sql()),
        false,
        translation.noteTexts());
  }
}
