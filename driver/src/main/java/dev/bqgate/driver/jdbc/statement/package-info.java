/** Plain, prepared and callable statements, and their parameters. */
@NullMarked
package dev.bqgate.driver.jdbc.statement;

import org.jspecify.annotations.NullMarked;
