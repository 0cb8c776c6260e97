/** The table of connection options, the URL grammar, and the settings read through them. */
@NullMarked
package dev.bqgate.driver.option;

import org.jspecify.annotations.NullMarked;
