package dev.bqgate.gateway.access;

/**
 * Who a session belongs to. Their rights are looked up anew for each statement.
 *
 * @param address where they connected from, for the audit log
 * @param ownsHome whether they showed that they can open the home's files, and so need no entry
 */
public record Login(String name, String address, boolean ownsHome) {

  public static Login user(String name, String address) {
    return new Login(name, address, false);
  }

  public static Login owner(String address) {
    return new Login(User.ADMIN, address, true);
  }
}
