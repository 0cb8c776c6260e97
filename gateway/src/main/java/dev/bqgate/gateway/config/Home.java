package dev.bqgate.gateway.config;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Matcher;

/** The folder that holds a gateway's configuration and data, and the names of what is in it. */
public final class Home {
  private final Path directory;

  private Home(Path directory) {
    this.directory = directory;
  }

  /** Where the home is when none is named. */
  public static Path defaultDirectory() {
    return path("~/.bqgate");
  }

  /** A folder as a URL names it, where no shell has expanded a leading {@code ~}. */
  public static Path path(String text) {
    String userHome = Matcher.quoteReplacement(System.getProperty("user.home"));
    return Path.of(text.replaceFirst("^~(?=$|[/\\\\])", userHome));
  }

  /** Opens a home, making what is missing. Only its owner can enter a new one. */
  public static Home at(Path directory) throws ConfigException {
    if (directory.toAbsolutePath().toString().contains(";")) {
      throw new ConfigException(
          "The home " + directory + " has a semicolon in its path, which H2 cannot open.");
    }
    try {
      createPrivateDirectory(directory);
      Home home = new Home(directory.toRealPath());
      Files.createDirectories(home.files());
      Files.createDirectories(home.drivers());
      createPrivateDirectory(home.data());
      createPrivateDirectory(home.audit());
      return home;
    } catch (IOException e) {
      throw new ConfigException("Cannot use " + directory + " as the home: " + e, e);
    }
  }

  private static void createPrivateDirectory(Path directory) throws IOException {
    if (Files.exists(directory)) {
      return;
    }
    Files.createDirectories(directory);
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
    }
  }

  /** Replaces a file in one step with text that only its owner can read. */
  public void writePrivately(Path file, String text) throws ConfigException {
    try {
      Path draft = Files.createTempFile(directory, file.getFileName().toString(), ".tmp");
      Files.writeString(draft, text, WRITE, SYNC);
      Files.move(draft, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new ConfigException("Cannot write " + file + ": " + e, e);
    }
  }

  public Path directory() {
    return directory;
  }

  public Path configFile() {
    return directory.resolve("bqgate.yml");
  }

  public Path usersFile() {
    return directory.resolve("users.yml");
  }

  public Path adminPasswordFile() {
    return directory.resolve("admin.password");
  }

  /** The only folder whose files a gateway's clients can name. */
  public Path files() {
    return directory.resolve("files");
  }

  /** More JDBC drivers, as jars. */
  public Path drivers() {
    return directory.resolve("drivers");
  }

  public Path audit() {
    return directory.resolve("audit");
  }

  /** What the gateway itself stores. */
  public Path data() {
    return directory.resolve("data");
  }

  /** The H2 state database, without H2's file extension. */
  public Path stateDatabase() {
    return data().resolve("state");
  }

  /** The H2 database {@code local}, without H2's file extension. */
  public Path localDatabase() {
    return data().resolve("local");
  }
}
