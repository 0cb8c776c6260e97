package dev.bqgate.gateway.cloudstorage;

import com.google.api.client.http.HttpResponse;
import com.google.api.services.storage.Storage;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.bigquery.transport.Retries;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One generation's bytes. It goes on where a connection broke, and never ends early. */
final class Download extends InputStream {
  private static final int PARTIAL_CONTENT = 206;

  private final Storage api;
  private final Retries retries;
  private final StoredObject object;
  private final Cancellation cancellation;
  private @Nullable HttpResponse response;
  private long position;

  Download(Storage api, Retries retries, StoredObject object, Cancellation cancellation) {
    this.api = api;
    this.retries = retries;
    this.object = object;
    this.cancellation = cancellation;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == object.size()) {
      return -1;
    }
    try {
      int count = retries.run(() -> readOnce(buffer, offset, length), cancellation);
      position += count;
      return count;
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** GZIPInputStream looks for a further member only if this says that there is more. */
  @Override
  public int available() {
    return position < object.size() ? 1 : 0;
  }

  private int readOnce(byte[] buffer, int offset, int length) throws IOException {
    try {
      HttpResponse open = response == null ? connect() : response;
      int count = open.getContent().read(buffer, offset, length);
      if (count < 0) {
        throw new EOFException(object.name() + " ended after " + position + " bytes");
      }
      return count;
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private HttpResponse connect() throws IOException {
    Storage.Objects.Get get =
        api.objects()
            .get(object.name().bucket(), object.name().name())
            .setGeneration(object.generation());
    // The request accepts gzip, so the service does not unzip the object and disregard the range.
    get.setAlt("media").setReturnRawInputStream(true);
    if (position > 0) {
      get.getRequestHeaders().setRange("bytes=" + position + "-");
    }
    HttpResponse opened = get.executeUnparsed();
    response = opened;
    if (opened.getStatusCode() != PARTIAL_CONTENT) {
      opened.getContent().skipNBytes(position);
    }
    return opened;
  }

  @Override
  public void close() throws IOException {
    HttpResponse open = response;
    response = null;
    if (open != null && position == object.size()) {
      open.ignore();
    } else if (open != null) {
      open.disconnect();
    }
  }
}
