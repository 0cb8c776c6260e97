package dev.bqgate.sandbox.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bqgate.sandbox.pubsub.PubSub;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Publishes a bucket's OBJECT_FINALIZE events to the Pub/Sub topics that asked for them. */
public final class Notifications {
  private record Config(String id, String bucket, String prefix, String topic) {}

  private final PubSub pubSub;
  private final List<Config> configs = new CopyOnWriteArrayList<>();

  public Notifications(PubSub pubSub) {
    this.pubSub = pubSub;
  }

  /** Starts to announce the objects whose names have the prefix. Returns the configuration's id. */
  public synchronized String add(String bucket, String prefix, String topic) {
    pubSub.requireTopic(topic);
    String id = Integer.toString(configs.size() + 1);
    configs.add(new Config(id, bucket, prefix, topic));
    return id;
  }

  public void announce(StoredObject object) {
    for (Config config : configs) {
      if (config.bucket.equals(object.bucket()) && object.name().startsWith(config.prefix)) {
        Map<String, String> attributes =
            Map.of(
                "notificationConfig",
                    "projects/_/buckets/" + config.bucket + "/notificationConfigs/" + config.id,
                "eventType", "OBJECT_FINALIZE",
                "payloadFormat", "JSON_API_V1",
                "bucketId", object.bucket(),
                "objectId", object.name(),
                "objectGeneration", Long.toString(object.generation()),
                "eventTime", object.resource().path("timeCreated").asText());
        pubSub.publish(config.topic, object.resource().toString().getBytes(UTF_8), attributes);
      }
    }
  }
}
