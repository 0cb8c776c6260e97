package dev.bqgate.sandbox.engine;

import dev.bqgate.sandbox.engine.catalog.Catalog;
import dev.bqgate.sandbox.engine.store.Database;
import dev.bqgate.sandbox.engine.store.JavaFunctions;

/** The parts that all of an engine's jobs share. */
record Backing(
    Database database,
    JavaFunctions functions,
    Catalog catalog,
    ExternalData external,
    ResultTables results,
    TableClaims claims,
    Sessions sessions) {}
