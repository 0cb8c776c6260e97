package dev.bqgate.driver.backend;

import org.jspecify.annotations.Nullable;

/** The user and the defaults that a connection starts with. */
public record Identity(String user, String project, @Nullable String dataset) {}
