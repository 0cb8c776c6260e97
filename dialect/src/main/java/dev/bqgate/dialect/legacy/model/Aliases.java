package dev.bqgate.dialect.legacy.model;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands out names that differ from each other and from those reserved, ignoring case. */
public final class Aliases {
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastSuffix = new HashMap<>();

  /** How names are compared. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public void reserve(String name) {
    taken.add(key(name));
  }

  public boolean isTaken(String name) {
    return taken.contains(key(name));
  }

  /** The wanted name with underscores for its dots, numbered if it is taken. */
  public String fresh(String wanted) {
    String base = wanted.replace('.', '_');
    String name = base;
    while (!taken.add(key(name))) {
      name = base + "_" + (lastSuffix.merge(key(base), 1, Integer::sum) + 1);
    }
    return name;
  }

  /** The rest of a dotted name after one of the qualifiers, or null if it starts with none. */
  public static @Nullable String after(List<String> qualifiers, String name) {
    for (String qualifier : qualifiers) {
      if (name.regionMatches(true, 0, qualifier + ".", 0, qualifier.length() + 1)) {
        return name.substring(qualifier.length() + 1);
      }
    }
    return null;
  }

  /** The keys of a dotted name and of each shorter name that it ends in. */
  public static List<String> tails(String name) {
    List<String> parts = List.of(key(name).split("\\.", -1));
    return IntStream.range(0, parts.size())
        .mapToObj(from -> String.join(".", parts.subList(from, parts.size())))
        .toList();
  }
}
