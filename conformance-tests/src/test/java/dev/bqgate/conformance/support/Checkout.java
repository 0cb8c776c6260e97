package dev.bqgate.conformance.support;

import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** Where the build's files and the optional reference material are. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Path.of(System.getProperty("bqgate.root", "..")).toAbsolutePath().normalize();
  }

  public static Path driverJar() {
    return root().resolve("driver/target/bqgate-driver.jar");
  }

  public static Path distribution() {
    return root().resolve("cli/target/bqgate");
  }

  /** A file of the reference material beside the checkout. Skips the test if it is absent. */
  public static Path shared(String path) {
    Path file =
        root().resolve(System.getProperty("bqgate.shared", "../shared")).resolve(path).normalize();
    if (!Files.exists(file)) {
      throw skipped("there is no " + file);
    }
    return file;
  }

  /** Prints why the current test is skipped, and gives the exception that skips it. */
  public static TestAbortedException skipped(String reason) {
    System.out.println("Skipped: " + reason);
    return new TestAbortedException(reason);
  }
}
