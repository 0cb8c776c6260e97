package dev.bqgate.gateway.access;

import java.util.Optional;

/**
 * Who a session belongs to. Their rights are looked up anew for each statement.
 *
 * @param address where they connected from, for the audit log
 * @param ownsHome whether they showed that they can open the home's files, and so need no entry
 * @param passwordHash the hash that their password matched. The login ends when it changes
 */
public record Login(String name, String address, boolean ownsHome, Optional<String> passwordHash) {

  /** For work that the gateway does on a user's behalf. */
  public static Login user(String name, String address) {
    return new Login(name, address, false, Optional.empty());
  }

  public static Login owner(String address) {
    return new Login(User.ADMIN, address, true, Optional.empty());
  }

  @Override
  public String toString() {
    return name + " from " + address;
  }
}
