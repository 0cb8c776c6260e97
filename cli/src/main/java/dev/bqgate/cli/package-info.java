/** The {@code bqgate} command, with a class for each subcommand. */
@NullMarked
package dev.bqgate.cli;

import org.jspecify.annotations.NullMarked;
