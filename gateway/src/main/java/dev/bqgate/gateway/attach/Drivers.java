package dev.bqgate.gateway.attach;

import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.DatabaseConfig;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** The JDBC drivers on the class path and in the home's {@code drivers} folder. */
final class Drivers implements AutoCloseable {
  private final Path folder;
  private final URLClassLoader loader;

  private Drivers(Path folder, URLClassLoader loader) {
    this.folder = folder;
    this.loader = loader;
  }

  static Drivers in(Path folder) throws ConfigException {
    List<URL> urls = new ArrayList<>();
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
      for (Path jar : jars) {
        urls.add(jar.toUri().toURL());
      }
    } catch (IOException e) {
      throw new ConfigException("Cannot read " + folder + ": " + e, e);
    }
    return new Drivers(
        folder, new URLClassLoader(urls.toArray(URL[]::new), Drivers.class.getClassLoader()));
  }

  /** Connects without DriverManager, which hands out no driver from another class loader. */
  Connector connector(DatabaseConfig database) throws SQLException {
    Driver driver = driverOf(database);
    return () -> {
      Properties properties = new Properties();
      properties.putAll(database.properties());
      return driver.connect(database.url(), properties);
    };
  }

  private Driver driverOf(DatabaseConfig database) throws SQLException {
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
        if (driver.acceptsURL(database.url())) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new ConfigException("A JDBC driver in " + folder + " cannot be loaded: " + e, e);
    }
    throw new ConfigException(
        "No JDBC driver accepts the URL of the attached database %s. Check it, or put the driver's jar in %s."
            .formatted(database.name(), folder));
  }

  @Override
  public void close() throws SQLException {
    try {
      loader.close();
    } catch (IOException e) {
      throw new SQLException("Cannot close the jars in " + folder, e);
    }
  }
}
