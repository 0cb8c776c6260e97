package dev.bqgate.gateway.planner.print;

import dev.bqgate.driver.backend.Parameter;
import java.util.List;

/** A statement, and a value for each of its {@code ?} in order. */
public record BoundSql(String sql, List<Parameter> parameters) {}
