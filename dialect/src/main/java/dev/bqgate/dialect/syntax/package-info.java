/** SQL as text: scanning, quoting and syntax errors. Nothing here loads the parser. */
@NullMarked
package dev.bqgate.dialect.syntax;

import org.jspecify.annotations.NullMarked;
