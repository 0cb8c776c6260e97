package dev.bqgate.sandbox.gcs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One generation of an object.
 *
 * @param resource its JSON resource, never changed in place
 * @param content the file that holds its bytes, for as long as it is the live generation
 */
public record StoredObject(ObjectNode resource, Path content) {
  public String bucket() {
    return resource.path("bucket").asText();
  }

  public String name() {
    return resource.path("name").asText();
  }

  public String uri() {
    return "gs://" + bucket() + "/" + name();
  }

  public long generation() {
    return resource.path("generation").asLong();
  }

  public long metageneration() {
    return resource.path("metageneration").asLong();
  }

  public long size() {
    return resource.path("size").asLong();
  }

  public InputStream open() throws IOException {
    return Files.newInputStream(content);
  }
}
