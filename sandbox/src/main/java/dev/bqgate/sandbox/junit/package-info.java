/** A JUnit Jupiter extension that gives tests a sandbox. */
@NullMarked
package dev.bqgate.sandbox.junit;

import org.jspecify.annotations.NullMarked;
