package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.cloudstorage.ObjectName;
import dev.bqgate.gateway.cloudstorage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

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

  public static List<InputFile> of(CloudStorage storage, List<StoredObject> objects) {
    ReadAhead downloads = new ReadAhead(storage, objects);
    return IntStream.range(0, objects.size())
        .mapToObj(i -> new InputFile(objects.get(i).name().toString(), () -> downloads.open(i)))
        .toList();
  }

  public boolean isStandardInput() {
    return name.equals(STANDARD_INPUT);
  }

  boolean isInCloudStorage() {
    return ObjectName.isUri(name);
  }
}
