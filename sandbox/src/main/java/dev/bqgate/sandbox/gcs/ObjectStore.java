package dev.bqgate.sandbox.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.http.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Buckets without versioning, and their live objects. On disk a bucket is a folder and an object is
 * two files named after its generation, so that no object's name ever becomes a path.
 */
public final class ObjectStore {
  /** The name of the folder that holds the buckets. It carries the version of their format. */
  private static final String FOLDER = "buckets-v1";

  private static final Pattern BUCKET_NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{1,61}[a-z0-9]");
  private static final int MAX_NAME_BYTES = 1024;
  private static final List<String> WRITABLE =
      List.of(
          "contentType",
          "contentEncoding",
          "contentDisposition",
          "cacheControl",
          "customTime",
          "metadata");

  /** Checks the live object, if any, just before a change, and throws to prevent it. */
  interface Precondition {
    Precondition NONE = live -> {};

    void check(@Nullable StoredObject live);
  }

  private final Path root;
  private final Clock clock;
  private final Consumer<StoredObject> onFinalize;
  private final Map<String, NavigableMap<String, StoredObject>> buckets = new TreeMap<>();
  private long lastGeneration;

  public ObjectStore(Path dataFolder, Clock clock, Consumer<StoredObject> onFinalize)
      throws IOException {
    this.root = Files.createDirectories(dataFolder.resolve(FOLDER));
    this.clock = clock;
    this.onFinalize = onFinalize;
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, Files::isDirectory)) {
      for (Path folder : folders) {
        buckets.put(folder.getFileName().toString(), readBucket(folder));
      }
    }
  }

  /** Returns false if the bucket was there already. */
  public synchronized boolean createBucket(String name) {
    if (!BUCKET_NAME.matcher(name).matches()) {
      throw ApiException.invalid("Invalid bucket name: '" + name + "'");
    }
    try {
      Files.createDirectories(root.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return buckets.putIfAbsent(name, new TreeMap<>()) == null;
  }

  /** The live objects whose names start with the prefix, in name order. */
  public synchronized List<StoredObject> list(String bucket, String prefix) {
    return objectsOf(bucket).tailMap(prefix).values().stream()
        .takeWhile(object -> object.name().startsWith(prefix))
        .toList();
  }

  public synchronized Optional<StoredObject> find(String bucket, String name) {
    return Optional.ofNullable(objectsOf(bucket).get(name));
  }

  public StoredObject get(String bucket, String name) {
    return find(bucket, name).orElseThrow(() -> noSuchObject(bucket, name));
  }

  /** Writes a new generation of an object. */
  public StoredObject put(String bucket, String name, byte[] content) {
    try {
      return put(bucket, name, Files.write(newFile(), content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Moves a file from {@link #newFile} into the store, as a new generation of an object. */
  public StoredObject put(String bucket, String name, Path content) throws IOException {
    return put(bucket, name, Json.object(), content, Precondition.NONE);
  }

  public byte[] read(String bucket, String name) {
    try (InputStream content = get(bucket, name).open()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Changes an object's metadata, which moves {@code updated} but not the generation. */
  public StoredObject patch(String bucket, String name, JsonNode patch) throws IOException {
    return patch(bucket, name, patch, Precondition.NONE);
  }

  public void delete(String bucket, String name) throws IOException {
    delete(bucket, name, Precondition.NONE);
  }

  public Path newFile() throws IOException {
    return Files.createTempFile(root, "incoming", "");
  }

  synchronized List<String> bucketNames() {
    return List.copyOf(buckets.keySet());
  }

  synchronized void requireBucket(String name) {
    objectsOf(name);
  }

  synchronized void deleteBucket(String name) throws IOException {
    if (!objectsOf(name).isEmpty()) {
      throw new ApiException(409, "conflict", "The bucket you tried to delete is not empty.");
    }
    Files.delete(root.resolve(name));
    buckets.remove(name);
  }

  StoredObject put(
      String bucket, String name, JsonNode metadata, Path content, Precondition precondition)
      throws IOException {
    try {
      if (name.isEmpty()
          || name.getBytes(UTF_8).length > MAX_NAME_BYTES
          || name.matches("(?s)\\.\\.?|.*[\r\n].*")) {
        throw ApiException.invalid("The specified object name is not valid.");
      }
      ObjectNode resource = Json.resource("storage#object").put("bucket", bucket).put("name", name);
      resource.put("contentType", "application/octet-stream").put("storageClass", "STANDARD");
      resource.put("size", Long.toString(Files.size(content)));
      Checksums.addAndVerify(content, resource, metadata);
      StoredObject stored =
          publish(Json.patched(resource, writable(metadata)), content, precondition);
      onFinalize.accept(stored);
      return stored;
    } finally {
      Files.deleteIfExists(content);
    }
  }

  synchronized StoredObject patch(
      String bucket, String name, JsonNode patch, Precondition precondition) throws IOException {
    StoredObject live = get(bucket, name);
    precondition.check(live);
    ObjectNode resource = Json.patched(live.resource(), writable(patch));
    return save(resource, live.content(), live.metageneration() + 1);
  }

  synchronized void delete(String bucket, String name, Precondition precondition)
      throws IOException {
    StoredObject live = get(bucket, name);
    precondition.check(live);
    objectsOf(bucket).remove(name);
    erase(live);
  }

  static ApiException noSuchObject(String bucket, String name) {
    return new ApiException(404, "notFound", "No such object: " + bucket + "/" + name);
  }

  private synchronized StoredObject publish(
      ObjectNode resource, Path content, Precondition precondition) throws IOException {
    String bucket = resource.path("bucket").asText();
    String name = resource.path("name").asText();
    StoredObject replaced = objectsOf(bucket).get(name);
    precondition.check(replaced);
    Instant now = clock.instant();
    lastGeneration = Math.max(lastGeneration + 1, MICROS.between(Instant.EPOCH, now));
    resource
        .put("id", bucket + "/" + name + "/" + lastGeneration)
        .put("generation", Long.toString(lastGeneration));
    resource.put("timeCreated", now.truncatedTo(MILLIS).toString());
    Path file = Files.move(content, root.resolve(bucket).resolve(Long.toString(lastGeneration)));
    StoredObject stored = save(resource, file, 1);
    if (replaced != null) {
      erase(replaced);
    }
    return stored;
  }

  private StoredObject save(ObjectNode resource, Path content, long metageneration)
      throws IOException {
    resource.put("metageneration", Long.toString(metageneration));
    resource.put("updated", clock.instant().truncatedTo(MILLIS).toString());
    resource.put("etag", content.getFileName() + "-" + metageneration);
    Files.move(
        Files.writeString(newFile(), resource.toString()), resourceFile(content), ATOMIC_MOVE);
    StoredObject stored = new StoredObject(resource, content);
    objectsOf(stored.bucket()).put(stored.name(), stored);
    return stored;
  }

  private NavigableMap<String, StoredObject> readBucket(Path folder) throws IOException {
    NavigableMap<String, StoredObject> objects = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : files) {
        ObjectNode resource = Json.parseObject(Files.readString(file));
        StoredObject object =
            new StoredObject(resource, folder.resolve(resource.path("generation").asText()));
        objects.merge(object.name(), object, (a, b) -> a.generation() > b.generation() ? a : b);
        lastGeneration = Math.max(lastGeneration, object.generation());
      }
    }
    return objects;
  }

  private NavigableMap<String, StoredObject> objectsOf(String bucket) {
    NavigableMap<String, StoredObject> objects = buckets.get(bucket);
    if (objects == null) {
      throw new ApiException(404, "notFound", "The specified bucket does not exist: " + bucket);
    }
    return objects;
  }

  private static ObjectNode writable(JsonNode metadata) {
    return metadata.<ObjectNode>deepCopy().retain(WRITABLE);
  }

  private static void erase(StoredObject object) throws IOException {
    Files.delete(resourceFile(object.content()));
    Files.delete(object.content());
  }

  private static Path resourceFile(Path content) {
    return content.resolveSibling(content.getFileName() + ".json");
  }
}
