/** What the translator knows of values while it works: types, repetition and layout. */
@NullMarked
package dev.bqgate.dialect.legacy.model;

import org.jspecify.annotations.NullMarked;
