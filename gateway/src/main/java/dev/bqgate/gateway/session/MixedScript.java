package dev.bqgate.gateway.session;

import dev.bqgate.dialect.syntax.Scripts;
import dev.bqgate.dialect.syntax.SqlText;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Description;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.backend.Result;
import dev.bqgate.driver.backend.Results;
import dev.bqgate.driver.backend.Statistics;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * A script whose statements go to different places. Neighbours bound for BigQuery stay together.
 */
final class MixedScript implements Results {

  /** A statement, or several for BigQuery, with its share of the parameters. */
  record Piece(Route route, Request request) {}

  interface Router {
    Route route(Request request) throws SQLException;
  }

  interface Runner {
    Results run(Piece piece) throws SQLException;
  }

  private final Deque<Results> unread = new ConcurrentLinkedDeque<>();
  private final List<String> warnings = new ArrayList<>();

  private MixedScript() {}

  /** One piece, the request as it is, unless its statements need more. */
  static List<Piece> split(Request script, Router router) throws SQLException {
    List<String> statements = script.sql().contains(";") ? Scripts.split(script.sql()) : List.of();
    List<Route> routes = new ArrayList<>();
    List<StringBuilder> texts = new ArrayList<>();
    for (String statement : statements.size() > 1 ? statements : List.<String>of()) {
      Route route = router.route(script.withSql(statement));
      int last = routes.size() - 1;
      if (route == Route.BIGQUERY && last >= 0 && routes.get(last) == route) {
        texts.get(last).append(";\n").append(statement);
      } else {
        routes.add(route);
        texts.add(new StringBuilder(statement));
      }
    }
    if (routes.size() < 2) {
      return List.of(new Piece(routes.isEmpty() ? router.route(script) : routes.get(0), script));
    }
    List<Piece> pieces = new ArrayList<>();
    Deque<Parameter> positional = new ArrayDeque<>(script.parameters());
    positional.removeIf(parameter -> parameter.name() != null);
    for (int i = 0; i < routes.size(); i++) {
      String sql = texts.get(i).toString();
      List<Parameter> parameters = parametersOf(sql, script.parameters(), positional);
      pieces.add(new Piece(routes.get(i), script.withSql(sql).withParameters(parameters)));
    }
    return pieces;
  }

  private static List<Parameter> parametersOf(
      String sql, List<Parameter> all, Deque<Parameter> positional) {
    SqlText text = SqlText.scan(sql);
    List<Parameter> own = new ArrayList<>(all);
    own.removeIf(p -> text.namedParameters().stream().noneMatch(n -> n.equalsIgnoreCase(p.name())));
    for (int i = 0; i < text.positionalParameters() && !positional.isEmpty(); i++) {
      own.add(positional.pop());
    }
    return own;
  }

  /** Only running a script tells its shape. */
  static Description describe(Request script) {
    SqlText text = SqlText.scan(script.sql());
    List<String> names = new ArrayList<>(Collections.nCopies(text.positionalParameters(), ""));
    names.addAll(text.namedParameters());
    List<Field> parameters = names.stream().map(name -> Field.of(name, SqlType.STRING)).toList();
    return new Description(null, parameters, Statistics.NONE);
  }

  /** Runs every piece now, since a client need not read a script's results. */
  static Results run(List<Piece> pieces, Runner runner) throws SQLException {
    MixedScript script = new MixedScript();
    try {
      for (Piece piece : pieces) {
        Results results = runner.run(piece);
        script.unread.add(results);
        script.warnings.addAll(results.warnings());
      }
      return script;
    } catch (SQLException | RuntimeException e) {
      script.close();
      throw e;
    }
  }

  @Override
  public @Nullable Result next() throws SQLException {
    for (Results piece = unread.peek(); piece != null; piece = unread.peek()) {
      Result result = piece.next();
      if (result != null) {
        return result;
      }
      unread.remove(piece);
      piece.close();
    }
    return null;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void close() {
    unread.forEach(Results::close);
    unread.clear();
  }
}
