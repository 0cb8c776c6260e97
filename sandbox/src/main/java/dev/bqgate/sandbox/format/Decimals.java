package dev.bqgate.sandbox.format;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;

/** NUMERIC and BIGNUMERIC as files and messages carry them. */
public final class Decimals {
  private Decimals() {}

  /** The value times ten to the type's scale, in big-endian two's complement. */
  public static byte[] unscaled(SqlType type, Object value) {
    return ((BigDecimal) value)
        .setScale(((SqlType.Scalar) type).scale())
        .unscaledValue()
        .toByteArray();
  }

  /** The first allowed type that holds such a decimal, or else the widest one allowed. */
  public static SqlType targetType(List<String> allowed, int precision, int scale) {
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
