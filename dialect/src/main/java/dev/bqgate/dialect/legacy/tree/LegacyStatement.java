package dev.bqgate.dialect.legacy.tree;

/** A whole legacy text. */
public record LegacyStatement(LegacyQuery query, boolean ignoreCase) {}
