package dev.bqgate.driver;

import static java.util.Objects.requireNonNullElse;

import dev.bqgate.driver.jdbc.support.JdbcWrapper;
import dev.bqgate.driver.option.Options;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections from a URL and properties. It does not pool them. */
public final class BqgateDataSource extends JdbcWrapper implements DataSource {
  private final Map<String, String> properties = new ConcurrentHashMap<>();
  private volatile String url = "jdbc:bqgate:direct:";
  private volatile int loginTimeout;
  private volatile @Nullable PrintWriter logWriter;

  public void setUrl(String url) {
    this.url = url;
  }

  /** The spelling that Google's and Simba's data sources have. */
  public void setURL(String url) {
    setUrl(url);
  }

  public void setUser(@Nullable String user) {
    setProperty(Options.USER.key(), user);
  }

  public void setPassword(@Nullable String password) {
    setProperty(Options.PASSWORD.key(), password);
  }

  /** Sets any connection property, in place of the URL's value. Null removes it. */
  public void setProperty(String key, @Nullable String value) {
    properties.compute(key, (same, old) -> value);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return BqgateDriver.open(url, connectionProperties());
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties login = connectionProperties();
    login.setProperty(Options.USER.key(), requireNonNullElse(user, ""));
    login.setProperty(Options.PASSWORD.key(), requireNonNullElse(password, ""));
    return BqgateDriver.open(url, login);
  }

  /** Stands for {@code HttpConnectTimeout}, unless that is set as a property. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  /** Nothing is written to it: logs go to {@link #getParentLogger}. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public Logger getParentLogger() {
    return BqgateDriver.logger();
  }

  private Properties connectionProperties() {
    Properties all = new Properties();
    if (loginTimeout > 0) {
      all.setProperty(Options.CONNECT_TIMEOUT.key(), Long.toString(loginTimeout * 1000L));
    }
    all.putAll(properties);
    return all;
  }
}
