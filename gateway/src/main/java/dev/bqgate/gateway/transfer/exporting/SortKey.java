package dev.bqgate.gateway.transfer.exporting;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One column of {@code order_by}. */
record SortKey(String column, boolean descending) {
  private static final Pattern KEY = Pattern.compile("(?i)(.+?)(?: (asc|desc))?");

  static List<SortKey> parse(String text) {
    return Arrays.stream(text.split(",", -1)).map(SortKey::parseOne).toList();
  }

  private static SortKey parseOne(String text) {
    Matcher key = KEY.matcher(text.strip());
    if (!key.matches()) {
      throw new IllegalArgumentException("must list columns, as in 'updated_at DESC, id'");
    }
    return new SortKey(key.group(1).strip(), "desc".equalsIgnoreCase(key.group(2)));
  }
}
