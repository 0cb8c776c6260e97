package dev.bqgate.driver.option;

import dev.bqgate.driver.option.Option.Scope;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Declares an option. The call that gives its type also adds it to the table. */
final class OptionBuilder {
  private final List<Option<?>> table;
  private final Scope scope;
  private final String key;
  private final String help;
  private List<String> aliases = List.of();
  private List<String> choices = List.of();
  private boolean secret;

  OptionBuilder(List<Option<?>> table, Scope scope, String key, String help) {
    this.table = table;
    this.scope = scope;
    this.key = key;
    this.help = help;
  }

  OptionBuilder alias(String... names) {
    aliases = List.of(names);
    return this;
  }

  OptionBuilder secret() {
    secret = true;
    return this;
  }

  Option<Optional<String>> text() {
    return optional(text -> text);
  }

  Option<String> text(String defaultText) {
    return parsed(defaultText, text -> text);
  }

  Option<Boolean> flag(boolean defaultValue) {
    choices = List.of("true", "false");
    return parsed(String.valueOf(defaultValue), OptionValues::flag);
  }

  Option<Integer> integer(int defaultValue, int min, int max) {
    return parsed(String.valueOf(defaultValue), text -> (int) OptionValues.number(text, min, max));
  }

  Option<Long> count(long defaultValue) {
    return parsed(
        String.valueOf(defaultValue), text -> OptionValues.number(text, 0, Long.MAX_VALUE));
  }

  Option<Duration> duration(long defaultValue, ChronoUnit unit) {
    return parsed(
        String.valueOf(defaultValue),
        text -> Duration.of(OptionValues.number(text, 0, Integer.MAX_VALUE), unit));
  }

  Option<List<String>> list() {
    return parsed("", OptionValues::list);
  }

  Option<Map<String, String>> map() {
    return parsed("", OptionValues::map);
  }

  <E extends Enum<E>> Option<E> choice(E defaultValue) {
    return choice(
        defaultValue, text -> OptionValues.choice(defaultValue.getDeclaringClass(), text));
  }

  <E extends Enum<E>> Option<E> choice(E defaultValue, Function<String, E> parser) {
    choices =
        Arrays.stream(defaultValue.getDeclaringClass().getEnumConstants()).map(Enum::name).toList();
    return parsed(defaultValue.name(), parser);
  }

  <T> Option<Optional<T>> optional(Function<String, T> parser) {
    return parsed("", text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)));
  }

  <T> Option<T> parsed(String defaultText, Function<String, T> parser) {
    Option<T> option =
        new Option<>(key, aliases, defaultText, choices, scope, secret, help, parser);
    table.add(option);
    return option;
  }
}
