/**
 * Reads CSV and JSON Lines as people save them, and gives each record in the one form that a load
 * job expects.
 */
@NullMarked
package dev.bqgate.gateway.transfer.loading.text;

import org.jspecify.annotations.NullMarked;
