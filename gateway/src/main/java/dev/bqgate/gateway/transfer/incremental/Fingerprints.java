package dev.bqgate.gateway.transfer.incremental;

import java.util.Arrays;
import java.util.BitSet;

/** A multiset of row fingerprints, at eight bytes each, from which a run ticks rows off. */
final class Fingerprints {
  private long[] sorted;
  private final int size;
  private final BitSet taken = new BitSet();

  /** Takes the array over. */
  Fingerprints(long[] values) {
    Arrays.sort(values);
    this.sorted = values;
    this.size = values.length;
  }

  static Fingerprints none() {
    return new Fingerprints(new long[0]);
  }

  int size() {
    return size;
  }

  long get(int index) {
    return sorted[index];
  }

  /** Ticks one occurrence off. False if none is left. */
  boolean take(long fingerprint) {
    // Of equal values the ticked ones come first, so bisection finds the first that is left.
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < fingerprint || (sorted[middle] == fingerprint && taken.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    boolean found = low < size && sorted[low] == fingerprint;
    if (found) {
      taken.set(low);
    }
    return found;
  }

  int remaining() {
    return size - taken.cardinality();
  }

  boolean isTaken(int index) {
    return taken.get(index);
  }

  /** Frees the memory, which the next watermark may need. Nothing can be read afterwards. */
  void discard() {
    sorted = new long[0];
  }
}
