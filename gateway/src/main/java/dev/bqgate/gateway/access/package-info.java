/** Who is calling, and what they may reach and spend. */
@NullMarked
package dev.bqgate.gateway.access;

import org.jspecify.annotations.NullMarked;
