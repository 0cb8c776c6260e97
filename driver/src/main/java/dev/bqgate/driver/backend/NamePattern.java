package dev.bqgate.driver.backend;

import org.jspecify.annotations.Nullable;

/** A JDBC name pattern: {@code %} and {@code _} are wildcards, and a backslash escapes them. */
public record NamePattern(String text) {
  public static final NamePattern ANY = new NamePattern("%");

  /** Null matches every name, as in JDBC. */
  public static NamePattern of(@Nullable String pattern) {
    return pattern == null ? ANY : new NamePattern(pattern);
  }

  public static NamePattern exactly(String name) {
    return new NamePattern(name.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_"));
  }

  /** The one name that matches, or null if there is a wildcard. */
  public @Nullable String exactName() {
    return literal("%_");
  }

  /**
   * The name that this is if {@code _} stands for itself, or null if there is a {@code %}. Tools
   * seldom escape the underscores in a name that they mean exactly.
   */
  public @Nullable String likelyName() {
    return literal("%");
  }

  public boolean matches(String name) {
    return matches(name, false);
  }

  public boolean matchesIgnoringCase(String name) {
    return matches(name, true);
  }

  private @Nullable String literal(String wildcards) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (isEscape(i)) {
        i++;
      } else if (wildcards.indexOf(text.charAt(i)) >= 0) {
        return null;
      }
      name.append(text.charAt(i));
    }
    return name.toString();
  }

  // Backs up to the latest % only, where a regular expression could take exponential time.
  private boolean matches(String name, boolean ignoreCase) {
    int inText = 0;
    int inName = 0;
    int afterPercent = -1;
    int retryAt = 0;
    while (inName < name.length()) {
      int literal = isEscape(inText) ? inText + 1 : inText;
      if (text.startsWith("%", inText)) {
        afterPercent = ++inText;
        retryAt = inName;
      } else if (text.startsWith("_", inText)) {
        inText++;
        inName = name.offsetByCodePoints(inName, 1);
      } else if (text.regionMatches(ignoreCase, literal, name, inName, 1)) {
        inText = literal + 1;
        inName++;
      } else if (afterPercent >= 0) {
        inText = afterPercent;
        inName = ++retryAt;
      } else {
        return false;
      }
    }
    return text.substring(inText).chars().allMatch(c -> c == '%');
  }

  private boolean isEscape(int index) {
    return index + 1 < text.length() && text.charAt(index) == '\\';
  }
}
