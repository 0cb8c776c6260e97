package dev.bqgate.gateway.transfer.importing.table;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * How to write one run's rows. Every name is that of a field of the rows.
 *
 * @param keys what identifies a row in an upsert
 * @param versions the columns by which the newest of several rows with one key is found
 * @param keepsNewer whether a target row stays if the row that would replace it is older
 * @param timeColumn the column to index in a new table
 * @param zone the zone of a time that one side stores without one
 */
public record WritePlan(
    Mode mode,
    List<String> keys,
    List<String> versions,
    boolean keepsNewer,
    Optional<String> timeColumn,
    ZoneId zone) {}
