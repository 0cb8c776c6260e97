package dev.bqgate.driver.option;

/** Where credentials come from. The ordinal is the number that {@code OAuthType} takes. */
public enum AuthType {
  SERVICE_ACCOUNT,
  BROWSER,
  TOKEN,
  APPLICATION_DEFAULT,
  WORKLOAD_IDENTITY
}
