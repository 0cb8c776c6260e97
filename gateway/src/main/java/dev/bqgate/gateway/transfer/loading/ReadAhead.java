package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.gateway.cloudstorage.CloudStorage;
import dev.bqgate.gateway.cloudstorage.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Downloads the next small objects while one is read: one by one, each would cost a round trip. */
final class ReadAhead {
  private static final int OBJECTS = 16;
  private static final long SMALL_BYTES = 1 << 20;

  private final CloudStorage storage;
  private final List<StoredObject> objects;
  private final Map<Integer, CompletableFuture<byte[]>> started = new HashMap<>();

  ReadAhead(CloudStorage storage, List<StoredObject> objects) {
    this.storage = storage;
    this.objects = objects;
  }

  synchronized InputStream open(int index) throws IOException {
    for (int next = index + 1; next < Math.min(objects.size(), index + OBJECTS); next++) {
      StoredObject object = objects.get(next);
      if (object.size() <= SMALL_BYTES) {
        started.computeIfAbsent(next, unused -> Background.start(() -> storage.read(object)));
      }
    }
    CompletableFuture<byte[]> bytes = started.remove(index);
    try {
      // The download listens to the run's cancellation itself.
      return bytes == null
          ? storage.open(objects.get(index))
          : new ByteArrayInputStream(Background.await(bytes, new Cancellation()));
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
