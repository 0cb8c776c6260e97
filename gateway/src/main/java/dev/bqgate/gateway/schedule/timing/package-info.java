/** When a schedule runs: cron, the transfer service's wording, and clock changes. */
@NullMarked
package dev.bqgate.gateway.schedule.timing;

import org.jspecify.annotations.NullMarked;
