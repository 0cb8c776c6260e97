package dev.bqgate.sandbox.gcs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.http.Batches;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import dev.bqgate.sandbox.http.Reply;
import dev.bqgate.sandbox.http.Router;
import java.io.IOException;

/** The routes for buckets, their notifications, and batches. */
public final class BucketsApi {
  static final String BUCKET = "/storage/v1/b/{bucket}";

  private final ObjectStore store;
  private final Notifications notifications;

  public BucketsApi(ObjectStore store, Notifications notifications) {
    this.store = store;
    this.notifications = notifications;
  }

  public void addRoutes(Router router) {
    router.add(Call.BUCKETS_LIST, "GET", "/storage/v1/b", this::list);
    router.add(Call.BUCKETS_INSERT, "POST", "/storage/v1/b", this::insert);
    router.add(Call.BUCKETS_GET, "GET", BUCKET, this::get);
    router.add(Call.BUCKETS_DELETE, "DELETE", BUCKET, this::delete);
    router.add(
        Call.NOTIFICATIONS_INSERT, "POST", BUCKET + "/notificationConfigs", this::addNotification);
    router.add(
        Call.STORAGE_BATCH,
        "POST",
        "/batch/storage/v1",
        exchange -> Batches.serve(router, exchange));
  }

  private Reply list(Exchange exchange) {
    ObjectNode reply = Json.resource("storage#buckets");
    exchange.page(reply, "items", store.bucketNames(), 1000, name -> name, BucketsApi::resource);
    return Reply.json(reply);
  }

  private Reply insert(Exchange exchange) {
    String name = Json.required(exchange.json(), "name");
    if (exchange.json().at("/versioning/enabled").asBoolean()) {
      throw ApiException.notImplemented("object versioning");
    }
    if (!store.createBucket(name)) {
      throw new ApiException(409, "conflict", "You already own the bucket " + name + ".");
    }
    return Reply.json(resource(name));
  }

  private Reply get(Exchange exchange) {
    store.requireBucket(exchange.path("bucket"));
    return Reply.json(resource(exchange.path("bucket")));
  }

  private Reply delete(Exchange exchange) throws IOException {
    store.deleteBucket(exchange.path("bucket"));
    return Reply.empty(204);
  }

  private Reply addNotification(Exchange exchange) {
    store.requireBucket(exchange.path("bucket"));
    ObjectNode config = exchange.json();
    if (Json.strings(config.path("event_types")).stream()
        .anyMatch(type -> !type.equals("OBJECT_FINALIZE"))) {
      throw ApiException.notImplemented("notifications other than OBJECT_FINALIZE");
    }
    String topic = Json.required(config, "topic").replace("//pubsub.googleapis.com/", "");
    String id =
        notifications.add(
            exchange.path("bucket"), config.path("object_name_prefix").asText(""), topic);
    return Reply.json(config.put("kind", "storage#notification").put("id", id));
  }

  private static JsonNode resource(String name) {
    return Json.resource("storage#bucket")
        .put("id", name)
        .put("name", name)
        .put("location", "US")
        .put("storageClass", "STANDARD")
        .put("metageneration", "1");
  }
}
