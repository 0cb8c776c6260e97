package dev.bqgate.conformance.benchmark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * An HTTP reply.
 *
 * @param rows encoded rows, which follow the body's other members
 */
record Reply(int status, Map<String, String> headers, ObjectNode body, List<byte[]> rows) {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final byte[] ROWS = ",\"rows\":[".getBytes(UTF_8);

  static Reply of(Map<String, ?> members) {
    return of(JSON.<ObjectNode>valueToTree(members));
  }

  static Reply of(ObjectNode body) {
    return new Reply(200, Map.of(), body, List.of());
  }

  static Reply notFound(String path) {
    Map<String, Object> error =
        Map.of(
            "code",
            404,
            "message",
            "Not found: " + path,
            "errors",
            List.of(Map.of("reason", "notFound")));
    return new Reply(404, Map.of(), JSON.valueToTree(Map.of("error", error)), List.of());
  }

  long length() throws IOException {
    long members = JSON.writeValueAsBytes(body).length;
    return rows.isEmpty()
        ? members
        : members + ROWS.length + rows.stream().mapToLong(row -> row.length + 1L).sum();
  }

  void write(OutputStream out) throws IOException {
    byte[] members = JSON.writeValueAsBytes(body);
    if (rows.isEmpty()) {
      out.write(members);
      return;
    }
    out.write(members, 0, members.length - 1);
    out.write(ROWS);
    for (int i = 0; i < rows.size(); i++) {
      out.write(rows.get(i));
      out.write(i + 1 < rows.size() ? ',' : ']');
    }
    out.write('}');
  }
}
