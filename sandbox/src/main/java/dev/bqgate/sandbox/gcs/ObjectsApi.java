package dev.bqgate.sandbox.gcs;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.gcs.ObjectStore.Precondition;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import dev.bqgate.sandbox.http.Reply;
import dev.bqgate.sandbox.http.Router;
import dev.bqgate.sandbox.http.Uploads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** The routes for objects. */
public final class ObjectsApi {
  private static final String OBJECTS = BucketsApi.BUCKET + "/o";
  private static final String OBJECT = OBJECTS + "/{object}";
  private static final String DESTINATION = "/b/{toBucket}/o/{toObject}";
  private static final Pattern RANGE =
      Pattern.compile("bytes=(?:(\\d{1,18})-(\\d{0,18})\\d*|-(\\d{1,18}))");
  private static final Pattern GLOB_TOKEN = Pattern.compile("\\*\\*/?|.", Pattern.DOTALL);

  private final ObjectStore store;

  public ObjectsApi(ObjectStore store) {
    this.store = store;
  }

  public void addRoutes(Router router, Uploads uploads) {
    router.add(Call.OBJECTS_LIST, "GET", OBJECTS, this::list);
    router.add(
        Call.OBJECTS_DOWNLOAD, "GET", "(?:/download)?" + OBJECT + "?alt=media", this::download);
    router.add(Call.OBJECTS_GET, "GET", OBJECT, exchange -> Reply.json(get(exchange).resource()));
    router.add(Call.OBJECTS_PATCH, "PATCH", OBJECT, this::patch);
    router.add(Call.OBJECTS_DELETE, "DELETE", OBJECT, this::delete);
    router.add(
        Call.OBJECTS_COPY,
        "POST",
        OBJECT + "/copyTo" + DESTINATION,
        exchange -> Reply.json(copy(exchange).resource()));
    router.add(Call.OBJECTS_COPY, "POST", OBJECT + "/rewriteTo" + DESTINATION, this::rewrite);
    uploads.addRoutes(
        router, "/upload" + OBJECTS, Call.OBJECTS_INSERT, Call.OBJECTS_UPLOAD_CHUNK, this::upload);
  }

  private Reply list(Exchange exchange) {
    String prefix = exchange.parameter("prefix", "");
    String delimiter = exchange.parameter("delimiter", "");
    String start = exchange.parameter("startOffset", "");
    String end = exchange.parameter("endOffset");
    Predicate<String> glob = glob(exchange.parameter("matchGlob", "**"));
    Map<String, StoredObject> entries = new HashMap<>();
    for (StoredObject object : store.list(exchange.path("bucket"), prefix)) {
      String name = object.name();
      if (name.compareTo(start) >= 0
          && (end == null || name.compareTo(end) < 0)
          && glob.test(name)) {
        int folderEnd = delimiter.isEmpty() ? -1 : name.indexOf(delimiter, prefix.length());
        entries.put(
            folderEnd < 0 ? name : name.substring(0, folderEnd + delimiter.length()), object);
      }
    }
    Predicate<String> isFolder =
        key -> !delimiter.isEmpty() && key.indexOf(delimiter, prefix.length()) >= 0;
    ObjectNode reply = Json.resource("storage#objects");
    var page = exchange.page(reply, List.copyOf(entries.entrySet()), 1000, Map.Entry::getKey);
    Json.putList(
        reply,
        "prefixes",
        page.stream().map(Map.Entry::getKey).filter(isFolder).toList(),
        TextNode::valueOf);
    Json.putList(
        reply,
        "items",
        page.stream().filter(entry -> !isFolder.test(entry.getKey())).toList(),
        entry -> entry.getValue().resource());
    return Reply.json(reply);
  }

  private StoredObject get(Exchange exchange) {
    StoredObject object = store.get(exchange.path("bucket"), exchange.path("object"));
    precondition(exchange).check(object);
    return object;
  }

  private Reply download(Exchange exchange) throws IOException {
    StoredObject object = get(exchange);
    ObjectNode resource = object.resource();
    String encoding = resource.path("contentEncoding").asText("identity");
    boolean gzipped = encoding.equals("gzip");
    Reply reply;
    if (gzipped && !exchange.header("accept-encoding").contains("gzip")) {
      reply = new Reply(200, new GZIPInputStream(object.open()), Reply.UNKNOWN_LENGTH);
    } else {
      reply = read(object, exchange.header("range"));
      if (gzipped) {
        reply.header("Content-Encoding", encoding);
      }
    }
    return reply
        .header("Content-Type", resource.path("contentType").asText())
        .header("X-Goog-Generation", Long.toString(object.generation()))
        .header("X-Goog-Metageneration", Long.toString(object.metageneration()))
        .header("X-Goog-Stored-Content-Encoding", encoding)
        .header("X-Goog-Stored-Content-Length", Long.toString(object.size()))
        .header(
            "X-Goog-Hash",
            "crc32c="
                + resource.path("crc32c").asText()
                + ",md5="
                + resource.path("md5Hash").asText());
  }

  private static Reply read(StoredObject object, String rangeHeader) throws IOException {
    long size = object.size();
    Matcher range = RANGE.matcher(rangeHeader);
    if (!range.matches()) {
      return new Reply(200, object.open(), size);
    }
    boolean suffix = range.group(3) != null;
    long first =
        suffix
            ? Math.max(0, size - Long.parseLong(range.group(3)))
            : Long.parseLong(range.group(1));
    long last =
        suffix || range.group(2).isEmpty()
            ? size - 1
            : Math.min(size - 1, Long.parseLong(range.group(2)));
    if (first > last) {
      throw new ApiException(
          416, "requestedRangeNotSatisfiable", "The requested range cannot be satisfied.");
    }
    InputStream content = object.open();
    content.skipNBytes(first);
    return new Reply(206, content, last - first + 1)
        .header("Content-Range", "bytes " + first + "-" + last + "/" + size);
  }

  private Reply patch(Exchange exchange) throws IOException {
    return Reply.json(
        store
            .patch(
                exchange.path("bucket"),
                exchange.path("object"),
                exchange.json(),
                precondition(exchange))
            .resource());
  }

  private Reply delete(Exchange exchange) throws IOException {
    store.delete(exchange.path("bucket"), exchange.path("object"), precondition(exchange));
    return Reply.empty(204);
  }

  private StoredObject copy(Exchange exchange) throws IOException {
    StoredObject source = store.get(exchange.path("bucket"), exchange.path("object"));
    requireGeneration(exchange, "sourceGeneration", source);
    requireMatch(exchange, "ifSourceGenerationMatch", source.generation());
    Path content = Files.copy(source.content(), store.newFile(), REPLACE_EXISTING);
    ObjectNode metadata = Json.patched(source.resource(), exchange.json());
    return store.put(
        exchange.path("toBucket"),
        exchange.path("toObject"),
        metadata,
        content,
        precondition(exchange));
  }

  private Reply rewrite(Exchange exchange) throws IOException {
    StoredObject copy = copy(exchange);
    String size = Long.toString(copy.size());
    return Reply.json(
        Json.resource("storage#rewriteResponse")
            .put("totalBytesRewritten", size)
            .put("objectSize", size)
            .put("done", true)
            .set("resource", copy.resource()));
  }

  private Uploads.Completion upload(Exchange exchange, ObjectNode metadata) {
    String bucket = exchange.path("bucket");
    String name = exchange.parameter("name", metadata.path("name").asText(""));
    Json.putIfPresent(metadata, "contentEncoding", exchange.parameter("contentEncoding"));
    Precondition precondition = precondition(exchange);
    precondition.check(store.find(bucket, name).orElse(null));
    return content -> store.put(bucket, name, metadata, content, precondition).resource();
  }

  private static Precondition precondition(Exchange exchange) {
    return live -> {
      if (live != null) {
        requireGeneration(exchange, "generation", live);
      }
      requireMatch(exchange, "ifGenerationMatch", live == null ? 0 : live.generation());
      requireMatch(exchange, "ifMetagenerationMatch", live == null ? 0 : live.metageneration());
    };
  }

  private static void requireGeneration(Exchange exchange, String parameter, StoredObject live) {
    if (exchange.number(parameter, live.generation()) != live.generation()) {
      throw ObjectStore.noSuchObject(live.bucket(), live.name());
    }
  }

  private static void requireMatch(Exchange exchange, String parameter, long actual) {
    if (exchange.number(parameter, actual) != actual) {
      throw new ApiException(
          412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
    }
  }

  private static Predicate<String> glob(String glob) {
    String regex =
        GLOB_TOKEN
            .matcher(glob)
            .replaceAll(
                token ->
                    switch (token.group()) {
                      case "**/" -> "(?:.*/)?";
                      case "**" -> ".*";
                      case "*" -> "[^/]*";
                      case "?" -> "[^/]";
                      case "[", "{", "\\" ->
                          throw ApiException.notImplemented(token.group() + " in matchGlob");
                      default -> Matcher.quoteReplacement(Pattern.quote(token.group()));
                    });
    return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
  }
}
