package dev.bqgate.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.api.gax.rpc.TransportChannelProvider;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.BigQueryReadSettings;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.http.Json;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.atomic.AtomicInteger;

/** One sandbox for the wire tests, and Google's clients and a bare HTTP client pointed at it. */
final class Clients {
  static final Sandbox SANDBOX = Sandbox.start();
  static final ManagedChannel CHANNEL =
      ManagedChannelBuilder.forAddress("127.0.0.1", URI.create(SANDBOX.grpcEndpoint()).getPort())
          .usePlaintext()
          .maxInboundMessageSize(Integer.MAX_VALUE)
          .build();

  static final String PROJECT = "/bigquery/v2/projects/sandbox";
  static final BigQuery BIGQUERY =
      BigQueryOptions.newBuilder()
          .setHost(SANDBOX.httpEndpoint())
          .setProjectId(Sandbox.PROJECT)
          .setCredentials(NoCredentials.getInstance())
          .setRetrySettings(ServiceOptions.getNoRetrySettings())
          .build()
          .getService();

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final AtomicInteger NAMES = new AtomicInteger();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SANDBOX::close));
  }

  private Clients() {}

  static String newDataset() {
    String name = "wire_" + NAMES.incrementAndGet();
    SANDBOX.execute("CREATE SCHEMA " + name);
    return name;
  }

  static HttpResponse<String> send(String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(SANDBOX.httpEndpoint()).resolve(path))
            .method(method, BodyPublishers.ofString(body, UTF_8));
    try {
      return HTTP.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static String newBucket() {
    String name = "bucket-" + NAMES.incrementAndGet();
    SANDBOX.objects().createBucket(name);
    return name;
  }

  static JsonNode get(String path) {
    return Json.parseObject(send("GET", path, "").body());
  }

  static JsonNode post(String path, String body) {
    return Json.parseObject(send("POST", path, body).body());
  }

  /** Calls {@code jobs.query}, with further members of the request given as JSON text. */
  static JsonNode query(String sql, String members) {
    return post(
        PROJECT + "/queries",
        Json.object()
            .put("timeoutMs", 100_000)
            .<ObjectNode>setAll(Json.parseObject("{" + members + "}"))
            .put("query", sql)
            .put("useLegacySql", false)
            .toString());
  }

  /** Inserts a job with this configuration, and returns its resource once it is done. */
  static JsonNode runJob(String configuration) {
    return awaitJob(post(PROJECT + "/jobs", "{\"configuration\":" + configuration + "}"));
  }

  static JsonNode awaitJob(JsonNode started) {
    JsonNode job = started;
    while (job.at("/status/state").asText().equals("RUNNING")) {
      job =
          get(
              job.get("selfLink").asText()
                  + "?location="
                  + job.at("/jobReference/location").asText());
    }
    return job;
  }

  /** The reason of a refused request or a failed job, or the empty string. */
  static String reason(JsonNode reply) {
    return reply
        .at(reply.has("error") ? "/error/errors/0/reason" : "/status/errorResult/reason")
        .asText();
  }

  static String reference(String dataset, String table) {
    return "{\"projectId\":\"sandbox\",\"datasetId\":\""
        + dataset
        + "\",\"tableId\":\""
        + table
        + "\"}";
  }

  static String tablePath(String dataset, String table) {
    return "projects/sandbox/datasets/" + dataset + "/tables/" + table;
  }

  static Storage storage() {
    return StorageOptions.http()
        .setHost(SANDBOX.httpEndpoint())
        .setProjectId(Sandbox.PROJECT)
        .setCredentials(NoCredentials.getInstance())
        .build()
        .getService();
  }

  static BigQueryReadClient readClient() throws IOException {
    return BigQueryReadClient.create(
        BigQueryReadSettings.newBuilder()
            .setEndpoint(CHANNEL.authority())
            .setCredentialsProvider(NoCredentialsProvider.create())
            .setTransportChannelProvider(transport())
            .build());
  }

  static BigQueryWriteClient writeClient() throws IOException {
    return BigQueryWriteClient.create(
        BigQueryWriteSettings.newBuilder()
            .setEndpoint(CHANNEL.authority())
            .setCredentialsProvider(NoCredentialsProvider.create())
            .setTransportChannelProvider(transport())
            .build());
  }

  private static TransportChannelProvider transport() {
    return FixedTransportChannelProvider.create(GrpcTransportChannel.create(CHANNEL));
  }
}
