/** Datasets, routines and the versions of each table, and the rules for changing them. */
@NullMarked
package dev.bqgate.sandbox.engine.catalog;

import org.jspecify.annotations.NullMarked;
