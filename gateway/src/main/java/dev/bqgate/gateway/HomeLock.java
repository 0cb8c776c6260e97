package dev.bqgate.gateway;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes one gateway the only user of a home. The system frees it if the process dies. */
final class HomeLock implements AutoCloseable {
  /** Closing any channel to a file frees this process's lock on it, so never open a second. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private HomeLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static HomeLock take(Home home) throws SQLException {
    Path file = home.data().resolve("home.lock");
    if (HELD.add(file)) {
      try {
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        if (channel.tryLock() != null) {
          return new HomeLock(file, channel);
        }
        channel.close();
        HELD.remove(file);
      } catch (IOException e) {
        HELD.remove(file);
        throw new ConfigException("Cannot lock " + file + ": " + e, e);
      }
    }
    throw SqlState.IN_USE.error(
        ("Another gateway or embedded connection has the home %s open. Stop it or use another"
                + " home. To share one home, run \"bqgate serve\" on it first.")
            .formatted(home.directory()));
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      HELD.remove(file);
    }
  }
}
