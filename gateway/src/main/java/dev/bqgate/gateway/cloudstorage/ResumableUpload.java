package dev.bqgate.gateway.cloudstorage;

import com.google.api.client.http.ByteArrayContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.client.json.gson.GsonFactory;
import dev.bqgate.driver.backend.Background;
import dev.bqgate.driver.backend.Cancellation;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.bigquery.transport.Rest;
import dev.bqgate.driver.bigquery.transport.Retries;
import dev.bqgate.driver.bigquery.transport.ServiceError;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An upload to BigQuery or Cloud Storage that sends one chunk while the next is written. Only a
 * producer that returns normally completes it: the client library's channel completes on close, and
 * so loads half a file after an error.
 */
public final class ResumableUpload {
  /** A multiple of 256 KiB, as the protocol demands. */
  private static final int CHUNK_BYTES = 8 << 20;

  private static final int RESUME_INCOMPLETE = 308;

  private final Rest rest;
  private final GenericUrl session;
  private final Cancellation cancellation;

  private ResumableUpload(Rest rest, GenericUrl session, Cancellation cancellation) {
    this.rest = rest;
    this.session = session;
    this.cancellation = cancellation;
  }

  /**
   * Uploads the content, from its start again if the service forgets the upload.
   *
   * @param resource the job or object to make, which must be safe to ask for twice
   */
  public static void send(
      Rest rest, GenericUrl url, Object resource, Content content, Cancellation cancellation)
      throws SQLException {
    Retries.Backoff restarts = rest.retries().backoff();
    while (true) {
      GenericUrl session = rest.retries().run(() -> open(rest, url, resource), cancellation);
      try {
        new ResumableUpload(rest, session, cancellation).send(content);
        return;
      } catch (SessionLost e) {
        if (!restarts.pause(cancellation)) {
          throw SqlState.TRY_AGAIN.error("The service keeps losing the upload.", e);
        }
      }
    }
  }

  private static GenericUrl open(Rest rest, GenericUrl url, Object resource) throws IOException {
    HttpResponse response =
        rest.requests()
            .buildPostRequest(
                url.clone().set("uploadType", "resumable"),
                new JsonHttpContent(GsonFactory.getDefaultInstance(), resource))
            .execute();
    response.ignore();
    String location = response.getHeaders().getLocation();
    if (location == null) {
      throw ServiceError.badReply("The service gave no address for the upload.", null);
    }
    return new GenericUrl(location);
  }

  private void send(Content content) throws SQLException {
    Chunks chunks = new Chunks();
    try {
      content.writeTo(chunks);
    } catch (IOException e) {
      throw e.getCause() instanceof SQLException cause
          ? cause
          : SqlState.IO_ERROR.error("Cannot read what is to be uploaded: " + e, e);
    }
    chunks.finish();
  }

  /**
   * Returns once the service has the whole chunk and, if it is the last, has acted on the upload.
   */
  private void put(byte[] chunk, int length, long offset, boolean last) throws SQLException {
    Retries.Backoff backoff = rest.retries().backoff();
    long end = offset + length;
    long stored = offset;
    boolean unsure = false;
    while (true) {
      cancellation.check();
      int from = unsure ? length : (int) (stored - offset);
      String range = from == length ? "*" : stored + "-" + (end - 1);
      try {
        Long reported =
            exchange(
                new ByteArrayContent(null, chunk, from, length - from),
                range + "/" + (last ? end : "*"));
        if (reported == null || (reported == end && !last)) {
          return;
        } else if (reported < offset || reported > end) {
          throw new SessionLost();
        } else if (reported > stored) {
          backoff.reset();
        } else if (!unsure) {
          throw new ServiceError(
              "backendError", 0, "The service stores no more of the upload.", null);
        }
        stored = reported;
        unsure = false;
      } catch (IOException e) {
        backoff.retryOrThrow(e, cancellation);
        unsure = true;
      }
    }
  }

  /** Returns how many bytes the service has, or null if the upload is complete. */
  private @Nullable Long exchange(ByteArrayContent bytes, String range)
      throws IOException, SessionLost {
    HttpRequest request =
        rest.requests().buildPutRequest(session, bytes).setThrowExceptionOnExecuteError(false);
    request.getHeaders().setContentRange("bytes " + range);
    HttpResponse response = request.execute();
    String body = response.parseAsString();
    int status = response.getStatusCode();
    if (response.isSuccessStatusCode()) {
      return null;
    } else if (status == 404 || status == 410) {
      throw new SessionLost();
    } else if (status != RESUME_INCOMPLETE) {
      throw ServiceError.ofReply(status, body);
    }
    String stored = response.getHeaders().getRange();
    return stored == null ? 0 : Long.parseLong(stored.substring(stored.lastIndexOf('-') + 1)) + 1;
  }

  private static final class SessionLost extends SQLException {
    private static final long serialVersionUID = 1;
  }

  private final class Chunks extends OutputStream {
    private byte[] filling = new byte[0];
    private byte[] spare = new byte[0];
    private int length;
    private long offset;
    private CompletableFuture<?> sending = CompletableFuture.completedFuture(true);

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      while (count > 0) {
        if (length == CHUNK_BYTES) {
          sendFull();
        }
        int taken = Math.min(count, CHUNK_BYTES - length);
        if (length + taken > filling.length) {
          filling = Arrays.copyOf(filling, Math.min(CHUNK_BYTES, 2 * (length + taken)));
        }
        System.arraycopy(bytes, from, filling, length, taken);
        length += taken;
        from += taken;
        count -= taken;
      }
    }

    private void sendFull() throws IOException {
      try {
        Background.await(sending, cancellation);
      } catch (SQLException e) {
        throw new IOException(e);
      }
      byte[] full = filling;
      long start = offset;
      sending =
          Background.start(
              () -> {
                put(full, CHUNK_BYTES, start, false);
                return true;
              });
      filling = spare;
      spare = full;
      offset += CHUNK_BYTES;
      length = 0;
    }

    void finish() throws SQLException {
      Background.await(sending, cancellation);
      put(filling, length, offset, true);
    }
  }
}
