package dev.bqgate.gateway.access;

import java.util.Locale;

/** What kind of statement a user may run. Each role includes those before it. */
public enum Role {
  /** Single SELECT statements and previews. */
  READER,
  /** Any SQL, and the procedures that move data. */
  WRITER,
  /** Also schedules and other users' runs. */
  ADMIN;

  public static Role parse(String text) {
    for (Role role : values()) {
      if (role.name().equalsIgnoreCase(text)) {
        return role;
      }
    }
    throw new IllegalArgumentException("must be reader, writer or admin");
  }

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
