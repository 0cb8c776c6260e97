package dev.bqgate.driver.option;

/** A Google service whose address {@code EndpointOverrides} can replace. */
public enum Service {
  BIGQUERY("bigquery"),
  READ_API("bigquerystorage"),
  WRITE_API("bigquerystorage"),
  STORAGE("storage"),
  PUBSUB("pubsub"),
  OAUTH2("oauth2"),
  STS("sts"),
  IAM("iamcredentials"),
  ACCOUNTS("accounts");

  private final String subdomain;

  Service(String subdomain) {
    this.subdomain = subdomain;
  }

  /** The service's own host in a universe such as {@code googleapis.com}. */
  public String host(String universeDomain) {
    return this == ACCOUNTS ? "accounts.google.com" : subdomain + "." + universeDomain;
  }
}
