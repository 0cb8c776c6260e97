package dev.bqgate.sandbox.format;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** NUMERIC and BIGNUMERIC as files and messages carry them. */
public final class Decimals {
  private static final int BIGNUMERIC_BITS = 255;

  private Decimals() {}

  /** The value times ten to the type's scale, in big-endian two's complement. */
  public static byte[] unscaled(SqlType type, Object value) {
    return ((BigDecimal) value)
        .setScale(((SqlType.Scalar) type).scale())
        .unscaledValue()
        .toByteArray();
  }

  /** Rounds to the type's scale, as BigQuery does in silence, and refuses what is too large. */
  static BigDecimal fit(SqlType.Scalar type, BigDecimal value) {
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -type.scale()) {
      return BigDecimal.ZERO;
    }
    if (wholeDigits <= type.precision() - type.scale()) {
      BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() <= type.precision()
          && rounded.unscaledValue().bitLength() <= BIGNUMERIC_BITS) {
        return rounded;
      }
    }
    throw new IllegalArgumentException("Invalid " + type + " value: " + value);
  }

  /** The first allowed type that holds such a decimal, or else the widest one allowed. */
  static SqlType targetType(List<String> allowed, int precision, int scale) {
    SqlType chosen = SqlType.NUMERIC;
    for (SqlType.Scalar type : List.of(SqlType.NUMERIC, SqlType.BIGNUMERIC, SqlType.STRING)) {
      if (allowed.contains(type.kind().name())) {
        chosen = type;
        int wholeDigits = type.kind() == TypeKind.NUMERIC ? 29 : 38;
        if (scale <= type.scale() && precision - scale <= wholeDigits) {
          break;
        }
      }
    }
    return chosen;
  }
}
