package dev.bqgate.sandbox.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.http.Multipart.Part;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Google's three upload protocols (media, multipart, resumable), for load jobs and objects alike.
 */
public final class Uploads {
  private static final int CHUNK_UNIT = 256 << 10;
  private static final Pattern CONTENT_RANGE =
      Pattern.compile(
          "bytes (?:\\*|(?<first>\\d{1,18})-(?:-?\\d+|\\*))/(?:\\*|(?<total>\\d{1,18}))");

  /** Takes a finished upload, and with it the file. Returns the resource that it made. */
  public interface Completion {
    JsonNode complete(Path content) throws IOException;
  }

  /** Checks the start of an upload, and says what to do at its end. */
  public interface Target {
    Completion begin(Exchange exchange, ObjectNode metadata);
  }

  private final Path folder;
  private final Map<String, Resumable> sessions = new ConcurrentHashMap<>();

  public Uploads(Path folder) {
    this.folder = folder;
  }

  public void addRoutes(Router router, String path, Call start, Call chunk, Target target) {
    router.add(
        chunk, "PUT,POST", path + "?upload_id", exchange -> session(exchange).accept(exchange));
    router.add(chunk, "DELETE", path + "?upload_id", this::abort);
    router.add(start, "POST", path + "?uploadType=resumable", exchange -> begin(exchange, target));
    router.add(
        start, "POST", path + "?uploadType=multipart", exchange -> multipart(exchange, target));
    router.add(start, "POST", path + "?uploadType=media", exchange -> media(exchange, target));
  }

  static boolean carriesData(String path, Map<String, String> parameters) {
    return path.startsWith("/upload/")
        && (parameters.containsKey("upload_id")
            || !"resumable".equals(parameters.get("uploadType")));
  }

  private Reply media(Exchange exchange, Target target) throws IOException {
    Completion completion =
        target.begin(exchange, Json.object().put("contentType", exchange.header("content-type")));
    Path file = newFile();
    append(exchange.content(), file);
    return Reply.json(completion.complete(file));
  }

  private Reply multipart(Exchange exchange, Target target) throws IOException {
    List<Part> parts =
        Multipart.split(exchange.header("content-type"), exchange.content().readAllBytes());
    if (parts.size() != 2) {
      throw ApiException.invalid("A multipart upload has two parts, not " + parts.size() + ".");
    }
    Completion completion =
        target.begin(exchange, Json.parseObject(new String(parts.get(0).bytes(), UTF_8)));
    return Reply.json(completion.complete(Files.write(newFile(), parts.get(1).bytes())));
  }

  private Reply begin(Exchange exchange, Target target) throws IOException {
    String id = UUID.randomUUID().toString();
    sessions.put(id, new Resumable(target.begin(exchange, exchange.json()), newFile()));
    String location =
        exchange.origin() + exchange.rawPath() + "?uploadType=resumable&upload_id=" + id;
    return Reply.empty(200).header("Location", location).header("X-GUploader-UploadID", id);
  }

  private Reply abort(Exchange exchange) throws IOException {
    Files.deleteIfExists(session(exchange).file);
    sessions.remove(exchange.parameter("upload_id", ""));
    return Reply.empty(499);
  }

  private Resumable session(Exchange exchange) {
    Resumable session = sessions.get(exchange.parameter("upload_id", ""));
    if (session == null) {
      throw ApiException.notFound("Upload " + exchange.parameter("upload_id"));
    }
    return session;
  }

  private Path newFile() throws IOException {
    return Files.createTempFile(folder, "upload", "");
  }

  private static void append(InputStream content, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, APPEND)) {
      content.transferTo(out);
    }
  }

  private static final class Resumable {
    private final Completion completion;
    private final Path file;
    private @Nullable JsonNode resource;
    private @Nullable ApiException refusal;

    Resumable(Completion completion, Path file) {
      this.completion = completion;
      this.file = file;
    }

    synchronized Reply accept(Exchange exchange) throws IOException {
      if (refusal != null) {
        throw refusal;
      }
      if (resource == null) {
        if (!store(exchange)) {
          long stored = Files.size(file);
          return stored == 0
              ? Reply.empty(308)
              : Reply.empty(308).header("Range", "bytes=0-" + (stored - 1));
        }
        try {
          resource = completion.complete(file);
        } catch (RuntimeException e) {
          refusal = ApiException.from(e);
          throw refusal;
        }
      }
      return Reply.json(resource);
    }

    /** Adds the bytes that are new, and returns whether the upload is now whole. */
    private boolean store(Exchange exchange) throws IOException {
      String header = exchange.header("content-range");
      boolean toTheEnd = header.isEmpty() || header.contains("-*");
      Matcher range = CONTENT_RANGE.matcher(header.isEmpty() ? "bytes 0-*/*" : header);
      if (!range.matches()) {
        throw ApiException.invalid("Failed to parse Content-Range header: " + header);
      }
      long total = range.group("total") == null ? -1 : Long.parseLong(range.group("total"));
      long stored = Files.size(file);
      if (range.group("first") != null) {
        long first = Long.parseLong(range.group("first"));
        if (first > stored) {
          throw ApiException.invalid(
              "The upload offset is %d byte(s), which exceeds already uploaded size of %d byte(s)."
                  .formatted(first, stored));
        }
        exchange.content().readNBytes(Math.toIntExact(stored - first));
        try {
          append(exchange.content(), file);
        } finally {
          stored = Files.size(file);
          if (!toTheEnd && stored != total) {
            // Google keeps whole units only, and says so in its Range header.
            stored = truncate(stored - stored % CHUNK_UNIT);
          }
        }
      }
      if (total >= 0 && stored > total) {
        throw ApiException.invalid(
            "The upload holds more than its stated size of " + total + " byte(s).");
      }
      return toTheEnd || stored == total;
    }

    private long truncate(long size) throws IOException {
      try (var channel = Files.newByteChannel(file, APPEND)) {
        return channel.truncate(size).size();
      }
    }
  }
}
