/** What {@code bqgate translate} needs besides its command line. */
@NullMarked
package dev.bqgate.cli.legacy;

import org.jspecify.annotations.NullMarked;
