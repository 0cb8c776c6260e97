/** The schemas and tables of attached and system databases that clients may name. */
@NullMarked
package dev.bqgate.gateway.catalog;

import org.jspecify.annotations.NullMarked;
