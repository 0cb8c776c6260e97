package dev.bqgate.gateway.transfer.incremental;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.state.Tables;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Watermarks in a table of any JDBC database, inside the caller's transaction. Each is cut into
 * numbered parts of plain text: its revision, its header as JSON, and its fingerprints in base64.
 */
public final class WatermarkTable {
  /** The watermarks of exports, for a connection to the state database. */
  public static final WatermarkTable IN_STATE = new WatermarkTable("export_watermarks");

  private static final int PART_LENGTH = 4000;
  private static final int FINGERPRINTS_A_PART = PART_LENGTH / 4 * 3 / Long.BYTES;
  private static final int REVISION_PART = 0;
  private static final int FIRST_FINGERPRINT_PART = 1_000_000;
  private static final int PARTS_A_TRIP = 500;
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final String table;

  /** The name must be quoted as its database needs. */
  public WatermarkTable(String table) {
    this.table = table;
  }

  public String createStatement() {
    return ("CREATE TABLE %s (feed VARCHAR(400) NOT NULL, part INTEGER NOT NULL,"
            + " content VARCHAR(%d) NOT NULL, PRIMARY KEY (feed, part))")
        .formatted(table, PART_LENGTH);
  }

  public Optional<Watermark> load(Connection connection, String id) throws SQLException {
    String sql = "SELECT part, content FROM " + table + " WHERE feed = ? ORDER BY part";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, id);
      statement.setFetchSize(PARTS_A_TRIP);
      try (ResultSet parts = statement.executeQuery()) {
        return parts.next() ? Optional.of(read(parts, id)) : Optional.empty();
      }
    } catch (JsonProcessingException | IllegalArgumentException | BufferOverflowException e) {
      throw damaged(id, e);
    }
  }

  private Watermark read(ResultSet parts, String id) throws SQLException, JsonProcessingException {
    String revision = parts.getString(2);
    StringBuilder text = new StringBuilder();
    boolean more = parts.next();
    for (; more && parts.getInt(1) < FIRST_FINGERPRINT_PART; more = parts.next()) {
      text.append(parts.getString(2));
    }
    JsonNode stored = JSON.readTree(text.toString());
    if (stored.path("format").asInt() > Watermark.Header.FORMAT) {
      throw SqlState.WRONG_STATE.error(
          "A newer bqgate wrote the watermark %s in %s. Upgrade bqgate. Nothing was changed."
              .formatted(id, table));
    }
    if (!(stored instanceof ObjectNode header) || !header.has("fingerprints")) {
      throw damaged(id, null);
    }
    LongBuffer fingerprints = LongBuffer.allocate(header.remove("fingerprints").asInt());
    for (; more; more = parts.next()) {
      fingerprints.put(
          ByteBuffer.wrap(Base64.getDecoder().decode(parts.getString(2))).asLongBuffer());
    }
    if (fingerprints.hasRemaining()) {
      throw damaged(id, null);
    }
    return new Watermark(
        revision,
        JSON.treeToValue(header, Watermark.Header.class),
        new Fingerprints(fingerprints.array()));
  }

  private SQLException damaged(String id, @Nullable Exception cause) {
    return SqlState.WRONG_STATE.error(
        "The watermark %s in %s is damaged. Restore it, or delete its rows to start again."
            .formatted(id, table),
        cause);
  }

  /** Stores the successor of the watermark that was loaded, unless another run has been first. */
  public void replace(Connection connection, String id, Optional<Watermark> loaded, Watermark next)
      throws SQLException {
    if (loaded.isPresent()) {
      String claim = "DELETE FROM " + table + " WHERE feed = ? AND part = ? AND content = ?";
      if (Tables.update(connection, claim, id, REVISION_PART, loaded.get().revision()) == 0) {
        throw SqlState.IN_USE.error(
            "Another run moved the watermark meanwhile, so this one wrote nothing. Try again.");
      }
      delete(connection, id);
    }
    // Without a watermark to claim, the primary key stops the slower of two first runs.
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?)")) {
      Fingerprints fingerprints = next.fingerprints();
      ObjectNode header = JSON.valueToTree(next.header());
      String text = JSON.writeValueAsString(header.put("fingerprints", fingerprints.size()));
      int part = REVISION_PART;
      add(insert, id, part++, next.revision());
      for (String piece : Splitter.fixedLength(PART_LENGTH).split(text)) {
        add(insert, id, part++, piece);
      }
      part = FIRST_FINGERPRINT_PART;
      for (int from = 0; from < fingerprints.size(); from += FINGERPRINTS_A_PART) {
        add(insert, id, part++, encode(fingerprints, from));
      }
      insert.executeBatch();
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String encode(Fingerprints fingerprints, int from) {
    int count = Math.min(FINGERPRINTS_A_PART, fingerprints.size() - from);
    ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
    for (int i = 0; i < count; i++) {
      bytes.putLong(fingerprints.get(from + i));
    }
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  private static void add(PreparedStatement insert, String id, int part, String content)
      throws SQLException {
    // Some drivers refuse an empty batch, which there is only before the first part.
    if (part != REVISION_PART && part % PARTS_A_TRIP == 0) {
      insert.executeBatch();
    }
    insert.setString(1, id);
    insert.setInt(2, part);
    insert.setString(3, content);
    insert.addBatch();
  }

  /** Puts a watermark that was stored under a provisional id in the place of another. */
  public void move(Connection connection, String fromId, String toId) throws SQLException {
    delete(connection, toId);
    Tables.update(connection, "UPDATE " + table + " SET feed = ? WHERE feed = ?", toId, fromId);
  }

  public void delete(Connection connection, String id) throws SQLException {
    Tables.update(connection, "DELETE FROM " + table + " WHERE feed = ?", id);
  }

  /** The watermarks of every source that feeds a target. */
  public List<WatermarkKey> keysOf(Connection connection, String target) throws SQLException {
    List<WatermarkKey> keys = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet ids = statement.executeQuery("SELECT feed FROM " + table + " WHERE part = 0")) {
      while (ids.next()) {
        String[] parts = ids.getString(1).split("/", 2);
        if (parts.length == 2 && parts[1].equals(target)) {
          keys.add(new WatermarkKey(target, parts[0]));
        }
      }
    }
    return keys;
  }
}
