package dev.bqgate.gateway.access;

import dev.bqgate.gateway.attach.AttachedDatabases;
import dev.bqgate.gateway.config.Config;
import dev.bqgate.gateway.config.Home;

/** Everything that a gateway guards. A {@link Caller} gives each user their share of it. */
public record Resources(
    Home home, Config config, AttachedDatabases databases, BigQueryClients clients, Usage usage) {}
