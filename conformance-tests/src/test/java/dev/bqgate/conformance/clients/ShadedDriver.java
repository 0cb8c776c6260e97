package dev.bqgate.conformance.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.conformance.jdbc.Suite;
import dev.bqgate.conformance.support.Access;
import dev.bqgate.conformance.support.Checkout;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.util.ServiceLoader;
import javax.sql.DataSource;

/** The packaged jar in a class loader of its own, as a BI tool loads it. */
final class ShadedDriver {
  private static final ClassLoader LOADER = newLoader();

  private ShadedDriver() {}

  static Driver driver() {
    return ServiceLoader.load(Driver.class, LOADER).findFirst().orElseThrow();
  }

  static DataSource dataSource(Access access, String... settings)
      throws ReflectiveOperationException {
    Class<?> type = LOADER.loadClass("dev.bqgate.driver.BqgateDataSource");
    Object source = type.getConstructor().newInstance();
    type.getMethod("setUrl", String.class).invoke(source, Suite.url(access, settings));
    return (DataSource) source;
  }

  private static ClassLoader newLoader() {
    assertThat(Checkout.driverJar()).as("the jar that the package phase builds").exists();
    try {
      return new URLClassLoader(
          new URL[] {Checkout.driverJar().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
