package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.newBucket;
import static dev.bqgate.sandbox.wire.Clients.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.ReadChannel;
import com.google.cloud.WriteChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobSourceOption;
import com.google.cloud.storage.Storage.BlobTargetOption;
import com.google.cloud.storage.StorageException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.fault.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class CloudStorageTest {
  private static final Storage STORAGE = Clients.storage();
  private static final int UNIT = 256 << 10;

  private final String bucket = newBucket();

  @Test
  void keepsAwkwardNamesAndBytes() {
    String name = "../a b+c/%2F?東京#.csv";
    byte[] content = {13, 10, 45, 45, 0, -1, 13, 10};

    Blob created = STORAGE.create(info(name), content);

    assertThat(STORAGE.readAllBytes(bucket, name)).isEqualTo(content);
    assertThat(STORAGE.get(bucket, name).getGeneration()).isEqualTo(created.getGeneration());
    assertThat(STORAGE.copy(Storage.CopyRequest.of(bucket, name, "copy")).getResult().getContent())
        .isEqualTo(content);
  }

  @Test
  void uploadsInChunksAndReadsRanges() throws IOException {
    byte[] content = new byte[UNIT * 2 + 17];
    new Random(1).nextBytes(content);

    try (WriteChannel out = STORAGE.writer(info("big"))) {
      out.setChunkSize(UNIT);
      out.write(ByteBuffer.wrap(content));
      assertThat(STORAGE.get(bucket, "big")).isNull();
    }

    try (ReadChannel in = STORAGE.reader(bucket, "big")) {
      in.seek(UNIT + 5);
      assertThat(Channels.newInputStream(in).readAllBytes())
          .isEqualTo(Arrays.copyOfRange(content, UNIT + 5, content.length));
    }
  }

  @Test
  void aResumableUploadSaysWhatItHasStored() {
    String session =
        send("POST", "/upload/storage/v1/b/" + bucket + "/o?uploadType=resumable&name=o", "")
            .headers()
            .firstValue("Location")
            .orElseThrow();

    HttpResponse<String> ragged =
        send("PUT", session, "a".repeat(UNIT + 9), "Content-Range", "bytes 0-" + (UNIT + 8) + "/*");
    assertThat(ragged.headers().firstValue("Range")).hasValue("bytes=0-" + (UNIT - 1));
    assertThat(send("PUT", session, "", "Content-Range", "bytes */*").statusCode()).isEqualTo(308);
    assertThat(
            send("PUT", session, "b", "Content-Range", "bytes %d-%1$d/*".formatted(UNIT + 9))
                .statusCode())
        .isEqualTo(400);
    assertThat(
            send(
                    "PUT",
                    session,
                    "aab",
                    "Content-Range",
                    "bytes %d-%d/%d".formatted(UNIT - 2, UNIT, UNIT + 1))
                .statusCode())
        .isEqualTo(200);
    assertThat(send("PUT", session, "", "Content-Range", "bytes */*").statusCode()).isEqualTo(200);

    assertThat(new String(SANDBOX.objects().read(bucket, "o"), UTF_8))
        .isEqualTo("a".repeat(UNIT) + "b");
  }

  @Test
  void generationsGuardWritesAndDeletes() {
    long first =
        STORAGE.create(info("o"), new byte[] {1}, BlobTargetOption.doesNotExist()).getGeneration();
    long second = STORAGE.create(info("o"), new byte[] {2}).getGeneration();

    assertThatThrownBy(
            () -> STORAGE.create(info("o"), new byte[] {3}, BlobTargetOption.doesNotExist()))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));
    assertThatThrownBy(() -> STORAGE.delete(bucket, "o", BlobSourceOption.generationMatch(first)))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));
    assertThat(STORAGE.delete(BlobId.of(bucket, "o", first))).isFalse();
    assertThat(STORAGE.delete(BlobId.of(bucket, "o", second))).isTrue();
  }

  @Test
  void aMetadataChangeMovesTheTimeButNotTheGeneration() {
    Blob before = STORAGE.create(info("o"), new byte[0]);
    SANDBOX.advanceTime(Duration.ofSeconds(1));

    Blob after = STORAGE.update(before.toBuilder().setMetadata(Map.of("seen", "yes")).build());

    assertThat(after.getGeneration()).isEqualTo(before.getGeneration());
    assertThat(after.getUpdateTimeOffsetDateTime()).isAfter(before.getUpdateTimeOffsetDateTime());
  }

  @Test
  void listsByPrefixFolderAndGlobAcrossEmptyPages() {
    List.of("in/a.csv", "in/b.json", "in/old/c.csv", "out/d.csv")
        .forEach(name -> SANDBOX.objects().put(bucket, name, new byte[0]));
    try (Scenario scenario = SANDBOX.scenario()) {
      scenario.once(Call.OBJECTS_LIST).shortPages(0);

      assertThat(names(BlobListOption.prefix("in/"), BlobListOption.pageSize(2)))
          .containsExactly("in/a.csv", "in/b.json", "in/old/c.csv");
      assertThat(scenario.requests()).hasSize(3);
    }
    assertThat(names(BlobListOption.prefix("in/"), BlobListOption.currentDirectory()))
        .containsExactlyInAnyOrder("in/a.csv", "in/b.json", "in/old/");
    assertThat(names(BlobListOption.matchGlob("*/*.csv"))).containsExactly("in/a.csv", "out/d.csv");
    assertThat(names(BlobListOption.matchGlob("in/**/*.csv")))
        .containsExactly("in/a.csv", "in/old/c.csv");
  }

  @Test
  void aBatchAnswersEachCall() {
    SANDBOX.objects().put(bucket, "a", new byte[0]);

    assertThat(STORAGE.delete(BlobId.of(bucket, "gone"), BlobId.of(bucket, "a")))
        .containsExactly(false, true);
  }

  @Test
  void aGzipEncodedObjectIsServedPlainWithNoRanges() throws IOException {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(gzip)) {
      out.write("plain".getBytes(UTF_8));
    }
    STORAGE.create(info("z").toBuilder().setContentEncoding("gzip").build(), gzip.toByteArray());

    assertThat(
            send("GET", "/storage/v1/b/" + bucket + "/o/z?alt=media", "", "Range", "bytes=1-2")
                .body())
        .isEqualTo("plain");
  }

  private BlobInfo info(String name) {
    return BlobInfo.newBuilder(bucket, name).build();
  }

  private List<String> names(BlobListOption... options) {
    return STORAGE.list(bucket, options).streamAll().map(Blob::getName).toList();
  }
}
