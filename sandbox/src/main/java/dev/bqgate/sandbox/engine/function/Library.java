package dev.bqgate.sandbox.engine.function;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static dev.bqgate.sandbox.fault.ApiException.notImplemented;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.bqgate.dialect.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The table of functions and operators. A declaration reads {@code NAME,ALIAS(parameters) ->
 * result}; see {@link Signature}. TEXT, DECIMAL and NUMBER each declare an overload for every type
 * of their family. Of equally good overloads, the first declared wins.
 */
public final class Library {
  private static final Pattern DECLARATION = Pattern.compile("([^(]+)\\((.*)\\) -> (.+)");
  private static final Pattern FAMILY = Pattern.compile("\\b(TEXT|DECIMAL|NUMBER)\\b(?!\\()");
  private static final Map<String, List<String>> FAMILIES =
      Map.of(
          "TEXT",
          List.of("STRING", "BYTES"),
          "DECIMAL",
          List.of("NUMERIC", "BIGNUMERIC"),
          "NUMBER",
          List.of("INT64", "FLOAT64", "NUMERIC", "BIGNUMERIC"));

  private final Map<String, List<Overload>> overloads = new HashMap<>();
  private final Map<String, Kind> kinds = new HashMap<>();

  public enum Kind {
    SCALAR,
    AGGREGATE,
    ANALYTIC
  }

  /** Writes a call whose arguments have the declared types. */
  public interface Emitter {
    Typed emit(CallSite site);
  }

  private record Overload(Signature signature, Emitter emitter) {}

  /** Declares a function by its DuckDB SQL, in which $0 is the first argument. */
  public void sql(String declaration, String template) {
    add(declaration, site -> site.result(site.expand(template)));
  }

  /** Declares a function that gives NULL if any argument is NULL. */
  public void java(String declaration, Body body) {
    add(declaration, site -> site.java(body, true, false));
  }

  /** Declares a function whose body also sees NULL arguments. */
  public void javaOnNulls(String declaration, Body body) {
    add(declaration, site -> site.java(body, false, false));
  }

  /** Declares a function that gives NULL in place of an error. */
  public void safe(String declaration, Body body) {
    add(declaration, site -> site.java(body, true, true));
  }

  /** Declares an overload that BigQuery has, so that no other one answers in its place. */
  public void refuse(String declaration) {
    add(
        declaration,
        site -> {
          throw notImplemented(
              "the function " + site.name() + "(" + Conversions.typeList(site.arguments()) + ")");
        });
  }

  public void add(String declaration, Emitter emitter) {
    add(Kind.SCALAR, declaration, emitter);
  }

  public void add(Kind kind, String declaration, Emitter emitter) {
    Matcher family = FAMILY.matcher(declaration);
    if (family.find()) {
      for (String type : requireNonNull(FAMILIES.get(family.group()))) {
        add(kind, FAMILY.matcher(declaration).replaceAll(type), emitter);
      }
      return;
    }
    Matcher parts = DECLARATION.matcher(declaration);
    if (!parts.matches()) {
      throw new IllegalArgumentException("Malformed declaration: " + declaration);
    }
    for (String name : Splitter.on(',').split(parts.group(1))) {
      kinds.put(name, kind);
      overloads
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new Overload(Signature.parse(parts.group(2), parts.group(3)), emitter));
    }
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(kinds.keySet());
  }

  public Optional<Kind> kind(String name) {
    return Optional.ofNullable(kinds.get(name));
  }

  public boolean takesPartAt(String name, int index) {
    return overloads.getOrDefault(name, List.of()).stream()
        .anyMatch(overload -> overload.signature().takesPartAt(index));
  }

  /** Picks the overload that fits best, and writes the call. */
  public Typed call(
      String name, List<Typed> arguments, CallSite.Modifiers modifiers, Conversions conversions) {
    Signature.Match best = null;
    Emitter emitter = null;
    for (Overload overload : overloads.getOrDefault(name, List.of())) {
      Signature.Match match = overload.signature().match(arguments);
      if (match != null && (best == null || match.cost() < best.cost())) {
        best = match;
        emitter = overload.emitter();
      }
    }
    if (best == null || emitter == null) {
      String what = Character.isLetter(name.charAt(0)) ? "function" : "operator";
      throw invalidQuery(
          "No matching signature for %s %s for argument types: %s"
              .formatted(what, name, Conversions.typeList(arguments)));
    }
    List<Typed> coerced = new ArrayList<>();
    for (SqlType parameter : best.parameters()) {
      coerced.add(conversions.coerce(arguments.get(coerced.size()), parameter));
    }
    return emitter.emit(new CallSite(name, coerced, best.result(), modifiers, conversions));
  }
}
