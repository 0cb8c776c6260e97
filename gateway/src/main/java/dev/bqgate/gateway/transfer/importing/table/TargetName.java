package dev.bqgate.gateway.transfer.importing.table;

import static java.util.stream.Collectors.joining;

import dev.bqgate.gateway.catalog.JdbcSchema;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A target as the user wrote it: {@code database[.schema].table}. */
public record TargetName(String database, Optional<String> schema, String table) {
  /** The start of the names of bqgate's own tables in a target database. */
  public static final String OWN_PREFIX = JdbcSchema.BOOKKEEPING_PREFIX;

  private static final String PART = "(`[^`]+`|\"[^\"]+\"|[^.`\"]+)";
  private static final Pattern NAME = Pattern.compile("%1$s\\.(?:%1$s\\.)?%1$s".formatted(PART));

  /** A part with a dot in it goes in backticks or double quotes. */
  public static TargetName parse(String text) {
    Matcher parts = NAME.matcher(text.strip().replaceFirst("^`([^`]+)`$", "$1"));
    if (!parts.matches() || parts.group(3).isBlank()) {
      throw new IllegalArgumentException(
          "must be database.table or database.schema.table, such as local.orders");
    }
    String table = unquoted(parts.group(3));
    if (JdbcSchema.isBookkeeping(table)) {
      throw new IllegalArgumentException("must not start with " + OWN_PREFIX);
    }
    return new TargetName(
        unquoted(parts.group(1)),
        Optional.ofNullable(parts.group(2)).map(TargetName::unquoted),
        table);
  }

  private static String unquoted(String part) {
    return part.startsWith("`") || part.startsWith("\"")
        ? part.substring(1, part.length() - 1)
        : part.strip();
  }

  @Override
  public String toString() {
    return Stream.of(Optional.of(database), schema, Optional.of(table))
        .flatMap(Optional::stream)
        .map(part -> part.contains(".") ? "`" + part + "`" : part)
        .collect(joining("."));
  }
}
