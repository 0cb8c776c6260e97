package dev.bqgate.sandbox.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.sandbox.engine.store.Rows;
import java.util.List;
import java.util.Map;

/** The files behind external tables and EXPORT DATA, which the engine does not touch itself. */
public interface ExternalData {
  /** Reads an external table's files. Without fields, it detects them. */
  Rows read(ObjectNode externalDataConfiguration, List<Field> fields);

  /** Writes the rows of EXPORT DATA, and gives its {@code exportDataStatistics}. */
  ObjectNode export(Map<String, Object> options, Rows rows);
}
