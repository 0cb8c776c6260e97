package dev.bqgate.gateway.transfer.loading;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The records that were left out: how many, from which files, and why the first few were. */
public final class Rejections {
  private static final int MOST_SHOWN = 20;

  private final List<String> reasons = new ArrayList<>();
  private final Set<String> files = new HashSet<>();
  private long count;

  synchronized void add(
      long records, Collection<String> theirReasons, Collection<String> theirFiles) {
    count += records;
    theirReasons.stream().limit((long) MOST_SHOWN - reasons.size()).forEach(reasons::add);
    files.addAll(theirFiles);
  }

  /** Adds those of a part that nothing changes any more. */
  void addAll(Rejections others) {
    add(others.count, others.reasons, others.files);
  }

  public synchronized long count() {
    return count;
  }

  /** Whether any of them may have come from the file. */
  public synchronized boolean mayBeFrom(String file) {
    return files.contains(file);
  }

  /** One reason a line. */
  @Override
  public synchronized String toString() {
    long unshown = count - reasons.size();
    return String.join("\n", reasons) + (unshown > 0 ? "\nand " + unshown + " more" : "");
  }
}
