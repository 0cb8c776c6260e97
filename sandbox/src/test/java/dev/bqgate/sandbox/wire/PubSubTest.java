package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static dev.bqgate.sandbox.wire.Clients.newBucket;
import static dev.bqgate.sandbox.wire.Clients.post;
import static dev.bqgate.sandbox.wire.Clients.reason;
import static dev.bqgate.sandbox.wire.Clients.send;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.cloud.storage.NotificationInfo;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PubSubTest {
  private final String bucket = newBucket();
  private final String topic = "projects/sandbox/topics/" + bucket;
  private final String subscription = "/v1/projects/sandbox/subscriptions/" + bucket;

  @BeforeEach
  void subscribe() {
    send("PUT", "/v1/" + topic, "{}");
    send("PUT", subscription, "{\"topic\":\"" + topic + "\",\"ackDeadlineSeconds\":600}");
  }

  @Test
  void aMessageComesAgainUntilItIsAcknowledged() {
    post("/v1/" + topic + ":publish", "{\"messages\":[{\"data\":\"aGk=\"}]}");

    JsonNode first = pull();
    assertThat(first.at("/0/message/data").asText()).isEqualTo("aGk=");
    assertThat(pull()).isEmpty();

    post(
        subscription + ":modifyAckDeadline",
        "{\"ackDeadlineSeconds\":0,\"ackIds\":[" + first.at("/0/ackId") + "]}");
    assertThat(pull()).hasSize(1);
    SANDBOX.advanceTime(Duration.ofSeconds(601));
    post(subscription + ":acknowledge", "{\"ackIds\":[" + pull().at("/0/ackId") + "]}");

    assertThat(SANDBOX.pubSub().backlog(subscription.substring("/v1/".length()))).isEmpty();
  }

  @Test
  void aBucketAnnouncesNewObjects() {
    Clients.storage()
        .createNotification(
            bucket, NotificationInfo.newBuilder(topic).setObjectNamePrefix("in/").build());

    SANDBOX.objects().put(bucket, "other", new byte[0]);
    long generation = SANDBOX.objects().put(bucket, "in/a.csv", new byte[0]).generation();

    JsonNode messages = pull();
    assertThat(messages.findValuesAsText("objectId")).containsExactly("in/a.csv");
    assertThat(messages.at("/0/message/attributes/eventType").asText())
        .isEqualTo("OBJECT_FINALIZE");
    assertThat(messages.at("/0/message/attributes/objectGeneration").asLong())
        .isEqualTo(generation);
  }

  @Test
  void anUnknownTopicIsNotFound() {
    assertThat(
            reason(post("/v1/" + topic + "-gone:publish", "{\"messages\":[{\"data\":\"aGk=\"}]}")))
        .isEqualTo("notFound");
  }

  private JsonNode pull() {
    return post(subscription + ":pull", "{\"maxMessages\":10}").path("receivedMessages");
  }
}
