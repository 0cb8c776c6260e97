package dev.bqgate.driver.option;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Ascii;
import java.util.Collections;
import java.util.stream.IntStream;

/** Words the warning for a key that is not in the option table. */
final class UnknownKeys {
  private static final int LONGEST_SHOWN = 60;

  private UnknownKeys() {}

  /**
   * @param followsSecret whether the key came right after a secret, and so may be the rest of a
   *     secret that holds a semicolon
   */
  static String warning(String key, boolean followsSecret) {
    String shown = Ascii.truncate(key, LONGEST_SHOWN, "...");
    String nearest =
        Collections.min(Options.all(), comparingInt(known -> distance(shown, known.key()))).key();
    boolean looksLikeTypo = distance(shown, nearest) * 3 <= shown.length();
    if (followsSecret && !looksLikeTypo) {
      return "The unknown property after a secret is ignored. If it is part of the secret, write"
          + " the semicolon as %3B.";
    }
    return "Unknown property %s is ignored. The nearest known one is %s.".formatted(shown, nearest);
  }

  /** The number of one-letter edits between two names, ignoring case. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < b.length(); j++) {
        int replace = diagonal + (a.regionMatches(true, i, b, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
