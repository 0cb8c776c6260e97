package dev.bqgate.gateway.transfer.importing.cell;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Writes a COPY cell of PostgreSQL's numeric, whose digits are base 10,000 around the point. */
final class NumericEncoder {
  /** Enough for the longest double written out in full. */
  private static final int MAX_GROUPS = 100;

  static final int MAX_BYTES = Integer.BYTES + (4 + MAX_GROUPS) * Short.BYTES;

  private static final int BASE = 10_000;
  private static final long[] POWERS = {1, 10, 100, 1000};
  private static final BigInteger FOUR_GROUPS = BigInteger.TEN.pow(16);
  private static final short NEGATIVE = 0x4000;

  /** From the least significant. */
  private final short[] groups = new short[MAX_GROUPS];

  private int count;

  void write(BigDecimal value, ByteBuffer out) {
    int scale = value.scale();
    int padding = Math.floorMod(-scale, 4);
    count = 0;
    if (value.precision() + padding <= 18) {
      long unscaled = (scale == 0 ? value : value.scaleByPowerOfTen(scale)).longValue();
      addGroups(Math.abs(unscaled) * POWERS[padding], 0);
    } else {
      BigInteger rest = value.unscaledValue().abs().multiply(BigInteger.valueOf(POWERS[padding]));
      while (rest.bitLength() >= Long.SIZE) {
        BigInteger[] parts = rest.divideAndRemainder(FOUR_GROUPS);
        addGroups(parts[1].longValue(), 4);
        rest = parts[0];
      }
      addGroups(rest.longValue(), 0);
    }
    out.putInt((4 + count) * Short.BYTES)
        .putShort((short) count)
        .putShort((short) (count == 0 ? 0 : count - 1 - (scale + padding) / 4))
        .putShort(value.signum() < 0 ? NEGATIVE : 0)
        .putShort((short) Math.max(scale, 0));
    for (int i = count - 1; i >= 0; i--) {
      out.putShort(groups[i]);
    }
  }

  private void addGroups(long digits, int atLeast) {
    long rest = digits;
    for (int added = 0; rest != 0 || added < atLeast; added++) {
      groups[count++] = (short) (rest % BASE);
      rest /= BASE;
    }
  }
}
