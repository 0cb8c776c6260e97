/** What a gateway remembers between starts: its runs, its locks and its list of watermarks. */
@NullMarked
package dev.bqgate.gateway.state;

import org.jspecify.annotations.NullMarked;
