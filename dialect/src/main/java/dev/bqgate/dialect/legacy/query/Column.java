package dev.bqgate.dialect.legacy.query;

import dev.bqgate.dialect.legacy.model.Shape;
import dev.bqgate.dialect.legacy.model.Value;

/** A field that a SELECT can name. */
record Column(Binding source, Shape.Leaf leaf, Value value) {}
