package dev.bqgate.gateway.transfer.importing.source;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.syntax.Identifiers;
import dev.bqgate.dialect.syntax.Literals;
import dev.bqgate.dialect.syntax.TokenScanner;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the GoogleSQL that reads a portion, as a query or as a row restriction. */
final class SourceSql {
  private static final String FROM_PARAMETER = "bqgate_from";

  private final Optional<String> where;
  private final List<Parameter> parameters;

  SourceSql(Optional<String> where, List<Parameter> parameters) {
    this.where = where;
    this.parameters = parameters;
  }

  /** The filter of a table read; empty for all rows. */
  Optional<String> restriction(Portion portion) throws SQLException {
    Optional<String> own =
        where.isEmpty() ? where : Optional.of(QueryParameters.inline(where.get(), parameters));
    return conjunction(
        own,
        portion
            .from()
            .map(from -> condition(from, Literals.of(from.column().type(), from.least()))));
  }

  /** Whether the user's condition has a subquery, which a row restriction cannot. */
  boolean hasSubquery() {
    for (TokenScanner token = new TokenScanner(where.orElse("")); token.next(); ) {
      if (token.is("SELECT")) {
        return true;
      }
    }
    return false;
  }

  Request ofTable(TableName table, List<Field> fields, Portion portion) {
    String path = Identifiers.quote(table.toString());
    Optional<Portion.Period> period = portion.period();
    String from = path + " AS " + alias(fields);
    if (period.isPresent() && period.get().start().isPresent()) {
      from =
          "APPENDS(TABLE %s, %s, %s) AS %s"
              .formatted(
                  path,
                  Literals.of(SqlType.TIMESTAMP, period.get().start().get()),
                  Literals.of(SqlType.TIMESTAMP, period.get().end()),
                  alias(fields));
    } else if (period.isPresent()) {
      from += " FOR SYSTEM_TIME AS OF " + Literals.of(SqlType.TIMESTAMP, period.get().last());
    }
    // APPENDS has columns of its own, which a star would bring too.
    boolean spelledOut = period.isPresent() && portion.columns().isEmpty();
    return select(
        spelledOut ? fields.stream().map(Field::name).toList() : portion.columns(), from, portion);
  }

  Request ofQuery(String query, Portion portion) {
    if (portion.columns().isEmpty() && portion.from().isEmpty() && where.isEmpty()) {
      return Request.of(query).withParameters(parameters);
    }
    // On lines of its own, in case it ends in a comment.
    return select(portion.columns(), "(\n" + query + "\n)", portion);
  }

  private Request select(List<String> columns, String from, Portion portion) {
    List<Parameter> all = new ArrayList<>(parameters);
    Optional<String> bound = Optional.empty();
    if (portion.from().isPresent()) {
      Portion.From least = portion.from().get();
      // BigQuery takes named or positional parameters, never both.
      boolean positional = parameters.stream().anyMatch(parameter -> parameter.name() == null);
      all.add(
          new Parameter(
              positional ? null : FROM_PARAMETER, least.column().type().unsized(), least.least()));
      bound = Optional.of(condition(least, positional ? "?" : "@" + FROM_PARAMETER));
    }
    String list =
        columns.isEmpty() ? "*" : columns.stream().map(Identifiers::quote).collect(joining(", "));
    String filter = conjunction(where, bound).map(condition -> " WHERE " + condition).orElse("");
    return Request.of("SELECT " + list + " FROM " + from + filter).withParameters(all);
  }

  private static String condition(Portion.From from, String value) {
    return from.condition(Identifiers.quote(from.column().name()), value);
  }

  private static Optional<String> conjunction(Optional<String> own, Optional<String> bound) {
    return Stream.concat(own.map(text -> text + "\n").stream(), bound.stream())
        .map(condition -> "(" + condition + ")")
        .reduce((a, b) -> a + " AND " + b);
  }

  /** A name that hides the table's own, which would shadow a column that has the same one. */
  private static String alias(List<Field> fields) {
    String alias = "source";
    while (Field.indexOf(fields, alias) >= 0) {
      alias += "_";
    }
    return alias;
  }
}
