package dev.bqgate.gateway.cloudstorage;

/**
 * A URI with wildcards, as the transfer service reads them: there may be several, and {@code *}
 * does not cross a {@code /}. As in a shell, {@code **} does.
 */
public record ObjectPattern(ObjectName pattern) {
  public boolean hasWildcard() {
    return pattern.name().indexOf('*') >= 0;
  }

  /** What every match starts with. */
  public ObjectName prefix() {
    return new ObjectName(pattern.bucket(), pattern.name().split("\\*", 2)[0]);
  }

  /** Whether the name matches. A folder's placeholder, which ends in a slash, never does. */
  public boolean matches(String name) {
    // reached[i]: the pattern so far can consume the first i characters. No backtracking.
    boolean[] reached = new boolean[name.length() + 1];
    reached[0] = true;
    String text = pattern.name();
    for (int at = 0; at < text.length(); at++) {
      char wanted = text.charAt(at);
      if (wanted == '*') {
        boolean deep = text.startsWith("**", at);
        for (int i = 0; i < name.length(); i++) {
          reached[i + 1] |= reached[i] && (deep || name.charAt(i) != '/');
        }
      } else {
        for (int i = name.length(); i >= 0; i--) {
          reached[i] = i > 0 && reached[i - 1] && name.charAt(i - 1) == wanted;
        }
      }
    }
    return reached[name.length()] && !name.endsWith("/");
  }
}
