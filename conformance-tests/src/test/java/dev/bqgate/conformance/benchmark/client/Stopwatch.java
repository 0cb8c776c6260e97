package dev.bqgate.conformance.benchmark.client;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Repeats a task in a client's JVM, and prints each run's seconds, CPU seconds and checksum. */
final class Stopwatch {
  private Stopwatch() {}

  /** Stops after the given number of runs, or sooner once two are done and the time is up. */
  static void repeat(Callable<Long> task) throws Exception {
    OperatingSystemMXBean system =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.getLong("seconds", 0));
    for (int run = 0;
        run < Integer.getInteger("runs", 1) && (run < 2 || System.nanoTime() < deadline);
        run++) {
      long cpu = system.getProcessCpuTime();
      long start = System.nanoTime();
      long checksum = task.call();
      System.out.println(
          "run "
              + (System.nanoTime() - start) / 1e9
              + " "
              + (system.getProcessCpuTime() - cpu) / 1e9
              + " "
              + checksum);
    }
    // Some drivers leave threads behind.
    System.exit(0);
  }
}
