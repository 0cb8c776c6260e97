package dev.bqgate.gateway.transfer.incremental;

import dev.bqgate.dialect.type.RangeValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** BigQuery's order of values, with NULL and then NaN before all others. */
final class ValueOrder {
  private ValueOrder() {}

  /** Whether a filter with {@code >=} can never let the value through. */
  static boolean isUnordered(@Nullable Object value) {
    return value == null || (value instanceof Double number && number.isNaN());
  }

  static Object max(Object a, Object b) {
    return compare(a, b) >= 0 ? a : b;
  }

  @SuppressWarnings("unchecked") // Both values are of one orderable type.
  static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    if (a instanceof Double x && b instanceof Double y) {
      // Adding zero makes -0.0 equal to 0.0.
      return x.isNaN() || y.isNaN()
          ? Boolean.compare(y.isNaN(), x.isNaN())
          : Double.compare(x + 0.0, y + 0.0);
    }
    if (a instanceof String x && b instanceof String y) {
      return compareCodePoints(x, y);
    }
    if (a instanceof byte[] x && b instanceof byte[] y) {
      return Arrays.compareUnsigned(x, y);
    }
    if (a instanceof RangeValue x && b instanceof RangeValue y) {
      int byStart = compare(x.start(), y.start());
      if (byStart != 0) {
        return byStart;
      }
      return x.end() == null || y.end() == null
          ? Boolean.compare(x.end() == null, y.end() == null)
          : compare(x.end(), y.end());
    }
    return ((Comparable<Object>) a).compareTo(b);
  }

  // String.compareTo goes by UTF-16 units, which put an emoji before U+FFFD.
  private static int compareCodePoints(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
