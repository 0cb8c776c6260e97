package dev.bqgate.gateway.access;

import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.Home;
import dev.bqgate.gateway.config.Limits;
import dev.bqgate.gateway.config.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The users in {@code users.yml}. A change to the file applies from the next look-up on. */
public final class Users {
  private record Entry(User user, PasswordHash password) {}

  private final Home home;
  private final Map<String, String> environment;
  private final Limits defaults;
  private Map<String, Entry> entries = Map.of();
  private String version = "";

  public Users(Home home, Map<String, String> environment, Limits defaults) {
    this.home = home;
    this.environment = environment;
    this.defaults = defaults;
  }

  /** Throws if the file has a mistake. */
  public void check() throws ConfigException {
    var unused = current();
  }

  /** Throws if the file has a mistake, so that a right taken away is never still granted. */
  public Optional<User> find(String name) throws ConfigException {
    return Optional.ofNullable(current().get(name)).map(Entry::user);
  }

  /** The login's user, unless they have been removed or given a new password since. */
  Optional<User> find(Login login) throws ConfigException {
    return Optional.ofNullable(current().get(login.name()))
        .filter(entry -> login.passwordHash().map(entry.password().stored()::equals).orElse(true))
        .map(Entry::user);
  }

  /** A login, if the password is the user's. */
  public Optional<Login> authenticate(String name, String password, String address)
      throws ConfigException {
    Entry entry = current().get(name);
    PasswordHash hash = entry == null ? PasswordHash.decoy() : entry.password();
    return hash.matches(password)
        ? Optional.of(new Login(name, address, false, Optional.of(hash.stored())))
        : Optional.empty();
  }

  private synchronized Map<String, Entry> current() throws ConfigException {
    String latest = fileVersion();
    if (!latest.equals(version)) {
      entries = read();
      version = latest;
    }
    return entries;
  }

  private String fileVersion() throws ConfigException {
    try {
      BasicFileAttributes file = Files.readAttributes(home.usersFile(), BasicFileAttributes.class);
      return file.fileKey() + "/" + file.lastModifiedTime() + "/" + file.size();
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      throw new ConfigException("Cannot read " + home.usersFile() + ": " + e, e);
    }
  }

  private Map<String, Entry> read() throws ConfigException {
    Section file = Section.read(home.usersFile(), environment);
    Map<String, Entry> read = new HashMap<>();
    for (String name : file.keys()) {
      if (!UsersFile.NAME.matcher(name).matches()) {
        throw file.mistake(name, "is not a user name. " + UsersFile.NAME_RULE);
      }
      Section entry =
          file.section(name)
              .allowing(
                  "password_hash", "role", "databases", "service_account", "limits", "properties");
      PasswordHash password =
          entry.value("password_hash", PasswordHash::parse).orElseGet(PasswordHash::decoy);
      read.put(name, new Entry(User.read(name, entry, defaults), password));
    }
    return read;
  }
}
