package dev.bqgate.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who did what, as JSON Lines in one file for each UTC day. */
public final class AuditLog {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);

  private final Path folder;
  private final InstantSource clock;

  public AuditLog(Path folder, InstantSource clock) {
    this.folder = folder;
    this.clock = clock;
  }

  /** Appends one event; {@code details} adds its own fields. */
  public void record(String event, String user, String address, Consumer<ObjectNode> details) {
    Instant now = clock.instant();
    ObjectNode line = JsonNodeFactory.instance.objectNode();
    line.put("time", now.toString()).put("event", event).put("user", user).put("address", address);
    details.accept(line);
    append(LocalDate.ofInstant(now, ZoneOffset.UTC), (line + "\n").getBytes(UTF_8));
  }

  private synchronized void append(LocalDate day, byte[] line) {
    Path file = folder.resolve(day + ".jsonl");
    try {
      Files.write(file, line, CREATE, APPEND);
    } catch (IOException e) {
      // The event has happened; failing its caller now would report a done write as undone.
      LOG.error("Cannot write to the audit log {}: {}", file, new String(line, UTF_8), e);
    }
  }
}
