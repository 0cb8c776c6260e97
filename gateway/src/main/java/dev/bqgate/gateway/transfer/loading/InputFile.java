package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.cloudstorage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A file, an object or a stream to load.
 *
 * @param name what messages call it: for an object, its URI
 */
public record InputFile(String name, Opener opener) {
  static final String STANDARD_INPUT = "standard input";

  /** Opens the bytes from their start. */
  public interface Opener {
    InputStream open() throws IOException;
  }

  static InputFile of(String name, Path path) {
    Opener opener = () -> Files.newInputStream(path);
    return Files.isRegularFile(path) ? new InputFile(name, opener) : once(name, opener);
  }

  /** A pipe, whose bytes a second reading would not start with. */
  static InputFile once(String name, Opener opener) {
    AtomicBoolean opened = new AtomicBoolean();
    return new InputFile(
        name,
        () -> {
          if (opened.getAndSet(true)) {
            throw new IOException("the upload has to start over, and a pipe cannot be read twice");
          }
          return opener.open();
        });
  }

  public static InputFile of(CloudStorage storage, StoredObject object) {
    return new InputFile(object.name().toString(), () -> storage.open(object));
  }

  public boolean isStandardInput() {
    return name.equals(STANDARD_INPUT);
  }

  boolean isInCloudStorage() {
    return ObjectName.isUri(name);
  }
}
