package dev.bqgate.dialect.legacy.function;

import dev.bqgate.dialect.legacy.model.Context;
import dev.bqgate.dialect.legacy.model.Level;
import dev.bqgate.dialect.legacy.model.Sql;
import dev.bqgate.dialect.legacy.model.Type;
import dev.bqgate.dialect.legacy.model.Value;
import dev.bqgate.dialect.legacy.report.TranslationException;
import dev.bqgate.dialect.legacy.tree.LegacyExpression.Call;
import dev.bqgate.dialect.syntax.Position;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.syntax.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates one call of a scalar function, given its translated arguments. */
public final class ScalarFunctions {
  private static final Pattern CAPTURING_GROUP =
      Pattern.compile("\\\\.|\\[\\^?]?(?:\\\\.|[^]\\\\])*+]|(\\((?!\\?)|\\(\\?P<)");

  private final Context context;
  private final Call call;
  private final Position at;
  private final List<Value> arguments;
  private final Level level;
  private final Coercions coercions;

  private ScalarFunctions(Context context, Call call, List<Value> arguments, Level level) {
    this.context = context;
    this.call = call;
    this.at = call.at();
    this.arguments = new ArrayList<>(arguments);
    this.level = level;
    this.coercions = new Coercions(context, at);
  }

  public static Value apply(Context context, Call call, List<Value> arguments, Level level) {
    return new ScalarFunctions(context, call, arguments, level).apply();
  }

  /** Refuses a call that has too few or too many arguments. */
  public static void expectArguments(Call call, int least, int most) {
    int given = call.arguments().size();
    if (given < least || given > most) {
      String expected =
          least == most
              ? String.valueOf(least)
              : given < least ? "at least " + least : "at most " + most;
      throw new TranslationException(
          "%s takes %s argument(s), not %d".formatted(call.name(), expected, given), call.at());
    }
  }

  /** The array that SPLIT gives: without the empty pieces that GoogleSQL would keep. */
  public static Expression split(Context context, Call call, List<Value> arguments) {
    expectArguments(call, 1, 2);
    context.note(call.at(), "SPLIT drops empty pieces, as legacy SQL is believed to.");
    Coercions coercions = new Coercions(context, call.at());
    return Sql.of(
        "ARRAY(SELECT piece FROM UNNEST(SPLIT(@a, @b)) AS piece WITH OFFSET AS place WHERE piece != '' ORDER BY place)",
        coercions.to(arguments.get(0), Type.STRING).sql(),
        arguments.size() == 2
            ? coercions.to(arguments.get(1), Type.STRING).sql()
            : Sql.string(","));
  }

  private Value apply() {
    return switch (call.name()) {
      case "INTEGER" -> cast(Type.INTEGER);
      case "FLOAT" -> cast(Type.FLOAT);
      case "STRING" -> cast(Type.STRING);
      case "BOOLEAN" -> cast(Type.BOOLEAN);
      case "BYTES" -> cast(Type.BYTES);
      case "TIMESTAMP" -> cast(Type.TIMESTAMP);
      case "PARSE_UTC_USEC" -> coercions.to(cast(Type.TIMESTAMP), Type.INTEGER);
      case "IF" -> conditional();
      case "IFNULL", "NVL" -> sameType("IFNULL", 2, 2);
      case "COALESCE", "GREATEST", "LEAST" -> sameType(call.name(), 1, Integer.MAX_VALUE);
      case "CONCAT" -> concatenation();
      case "DATE_ADD" -> dateAdd();
      case "HASH" ->
          throw new TranslationException(
              "HASH has no equivalent. FARM_FINGERPRINT gives other values, so use it only if no stored key, sample or shard depends on the old ones",
              at);
      default -> rewrite();
    };
  }

  private Value cast(Type target) {
    expectArguments(call, 1, 1);
    return coercions.cast(arguments.get(0), target);
  }

  private Value conditional() {
    expectArguments(call, 3, 3);
    List<Value> branches = coercions.unify(arguments.subList(1, 3));
    Expression condition = coercions.to(arguments.get(0), Type.BOOLEAN).sql();
    return result(
        Sql.call("IF", Sql.concat(List.of(condition), Value.sql(branches))),
        branches.get(0).type());
  }

  private Value sameType(String function, int least, int most) {
    expectArguments(call, least, most);
    if (function.equals("IFNULL") || function.equals("COALESCE")) {
      noteJsonNull(context, at, arguments.get(0));
    }
    List<Value> unified = coercions.unify(arguments);
    return result(Sql.call(function, Value.sql(unified)), unified.get(0).type());
  }

  /** Notes the one case where it shows that JSON_EXTRACT treats a JSON null differently. */
  public static void noteJsonNull(Context context, Position at, Value tested) {
    Deque<Node> pending = new ArrayDeque<>(List.of(tested.sql()));
    while (pending.poll() instanceof Expression.Call inner) {
      if (inner.name().equals("JSON_EXTRACT")) {
        context.note(
            at,
            "JSON_EXTRACT gives NULL for a JSON null, where legacy SQL may give the text 'null'.");
      }
      inner.arguments().stream().limit(1).forEach(pending::add);
    }
  }

  private Value concatenation() {
    expectArguments(call, 1, Integer.MAX_VALUE);
    return result(
        Sql.call(
            "CONCAT",
            arguments.stream().map(part -> coercions.to(part, Type.STRING).sql()).toList()),
        Type.STRING);
  }

  private Value dateAdd() {
    expectArguments(call, 3, 3);
    String unit =
        arguments.get(2).sql() instanceof Expression.StringLiteral text
            ? text.value().toUpperCase(Locale.ROOT)
            : "";
    String template =
        switch (unit) {
          case "DAY", "HOUR", "MINUTE", "SECOND" -> "TIMESTAMP_ADD(@a, INTERVAL @b " + unit + ")";
          case "MONTH", "YEAR" -> {
            context.note(
                at,
                "Adding months or years stops at the end of a shorter month. Whether legacy SQL does so is not known.");
            yield "TIMESTAMP(DATETIME_ADD(DATETIME(@a), INTERVAL @b " + unit + "))";
          }
          default ->
              throw new TranslationException(
                  "The unit of DATE_ADD must be one of the strings YEAR, MONTH, DAY, HOUR, MINUTE and SECOND",
                  call.arguments().get(2).at());
        };
    return result(
        Sql.of(
            template,
            coercions.to(arguments.get(0), Type.TIMESTAMP).sql(),
            coercions.to(arguments.get(1), Type.INTEGER).sql()),
        Type.TIMESTAMP);
  }

  private Value rewrite() {
    List<Rewrites.Rewrite> forms = Rewrites.of(call.name());
    if (forms.isEmpty()) {
      throw new TranslationException(
          "Legacy SQL has no function "
              + call.name()
              + ". If the query is GoogleSQL, start it with #standardSQL",
          at);
    }
    int least = forms.get(0).parameters().size();
    expectArguments(call, least, least + forms.size() - 1);
    Rewrites.Rewrite form = forms.get(arguments.size() - least);
    for (int i = 0; i < arguments.size(); i++) {
      Value argument = arguments.get(i);
      Type parameter = form.parameters().get(i);
      // These functions take an INTEGER too, so an unknown argument need not be a FLOAT.
      arguments.set(
          i,
          coercions.to(
              argument,
              parameter == Type.FLOAT && argument.type().isUnknown() ? Type.NUMBER : parameter));
      if (form.template().indexOf("@" + (char) ('a' + i))
          != form.template().lastIndexOf("@" + (char) ('a' + i))) {
        context.copy(arguments.get(i).sql(), at);
      }
    }
    adjustArguments();
    String note = note();
    if (note != null) {
      context.note(at, note);
    }
    Expression sql = Sql.of(form.template(), Value.sql(arguments).toArray(Expression[]::new));
    return result(sql, form.result() == Type.NUMBER ? arguments.get(0).type() : form.result());
  }

  private void adjustArguments() {
    switch (call.name()) {
      case "SHA1", "FARM_FINGERPRINT" -> {
        Value input =
            arguments.get(0).type() == Type.BYTES
                ? arguments.get(0)
                : coercions.to(arguments.get(0), Type.STRING);
        arguments.set(0, call.name().equals("SHA1") ? input : foldCase(input));
      }
      case "INSTR" -> arguments.replaceAll(this::foldCase);
      case "REGEXP_MATCH", "REGEXP_EXTRACT", "REGEXP_REPLACE" -> adjustPattern();
      case "IS_NULL", "IS_EXPLICITLY_DEFINED" -> noteJsonNull(context, at, arguments.get(0));
      default -> {}
    }
  }

  private void adjustPattern() {
    Value pattern = arguments.get(1);
    Expression sql = pattern.sql();
    if (call.name().equals("REGEXP_EXTRACT")
        && sql instanceof Expression.StringLiteral text
        && CAPTURING_GROUP
                .matcher(text.value())
                .results()
                .filter(match -> match.group(1) != null)
                .count()
            > 1) {
      throw new TranslationException(
          "REGEXP_EXTRACT takes one capturing group. Write the others as (?:...)", at);
    }
    if (context.ignoreCase()) {
      Expression folded =
          sql instanceof Expression.StringLiteral text
              ? Sql.string("(?i)" + text.value())
              : Sql.of("CONCAT('(?i)', @a)", sql);
      arguments.set(1, pattern.with(folded, Type.STRING));
    }
  }

  private @Nullable String note() {
    if (call.name().equals("RAND") && !arguments.isEmpty()) {
      return "GoogleSQL's RAND takes no seed, so the numbers differ from run to run.";
    }
    if (call.name().equals("UTC_USEC_TO_WEEK") && !arguments.get(1).sql().equals(Sql.integer(0))) {
      return "UTC_USEC_TO_WEEK gives that weekday of the week from Sunday, which can be after the input. Legacy SQL may give the one before.";
    }
    return Rewrites.note(call.name());
  }

  private Value foldCase(Value text) {
    return text.with(Operators.foldCase(context, text), text.type());
  }

  private Value result(Expression sql, Type type) {
    return new Value(sql, type, level);
  }
}
