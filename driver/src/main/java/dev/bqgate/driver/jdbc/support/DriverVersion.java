package dev.bqgate.driver.jdbc.support;

/** The version that the driver reports. A test holds it to the build's. */
public final class DriverVersion {
  public static final int MAJOR = 0;
  public static final int MINOR = 1;
  public static final String TEXT = MAJOR + "." + MINOR + ".0";

  private DriverVersion() {}
}
