package dev.bqgate.sandbox.pubsub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.fault.ApiException;
import dev.bqgate.sandbox.fault.Call;
import dev.bqgate.sandbox.http.Exchange;
import dev.bqgate.sandbox.http.Json;
import dev.bqgate.sandbox.http.Reply;
import dev.bqgate.sandbox.http.Router;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** The routes of Pub/Sub's REST API v1. A pull returns at once, even with no messages. */
public final class PubSubApi {
  private static final String TOPIC = "/v1/projects/{project}/topics/{id}";
  private static final String SUBSCRIPTION = "/v1/projects/{project}/subscriptions/{id}";
  private static final int MAX_DEADLINE_SECONDS = 600;

  private final PubSub pubSub;

  public PubSubApi(PubSub pubSub) {
    this.pubSub = pubSub;
  }

  public void addRoutes(Router router) {
    router.add(Call.TOPICS_CREATE, "PUT", TOPIC, this::createTopic);
    router.add(Call.TOPICS_GET, "GET", TOPIC, this::getTopic);
    router.add(Call.TOPICS_PUBLISH, "POST", TOPIC + ":publish", this::publish);
    router.add(Call.SUBSCRIPTIONS_CREATE, "PUT", SUBSCRIPTION, this::createSubscription);
    router.add(Call.SUBSCRIPTIONS_GET, "GET", SUBSCRIPTION, this::getSubscription);
    router.add(Call.SUBSCRIPTIONS_PULL, "POST", SUBSCRIPTION + ":pull", this::pull);
    router.add(
        Call.SUBSCRIPTIONS_ACKNOWLEDGE, "POST", SUBSCRIPTION + ":acknowledge", this::acknowledge);
    router.add(
        Call.SUBSCRIPTIONS_MODIFY_ACK_DEADLINE,
        "POST",
        SUBSCRIPTION + ":modifyAckDeadline",
        this::modifyDeadline);
  }

  private Reply createTopic(Exchange exchange) {
    pubSub.createTopic(topic(exchange));
    return getTopic(exchange);
  }

  private Reply getTopic(Exchange exchange) {
    pubSub.requireTopic(topic(exchange));
    return Reply.json(Json.object().put("name", topic(exchange)));
  }

  private Reply publish(Exchange exchange) {
    ObjectNode reply = Json.object();
    ArrayNode ids = reply.putArray("messageIds");
    for (JsonNode message : exchange.json().path("messages")) {
      ids.add(
          pubSub.publish(
              topic(exchange), data(message), Json.stringMap(message.path("attributes"))));
    }
    return Reply.json(reply);
  }

  private Reply createSubscription(Exchange exchange) {
    ObjectNode body = exchange.json();
    pubSub.createSubscription(subscription(exchange), Json.required(body, "topic"), deadline(body));
    return getSubscription(exchange);
  }

  private Reply getSubscription(Exchange exchange) {
    return Reply.json(pubSub.describe(subscription(exchange)));
  }

  private Reply pull(Exchange exchange) {
    long asked = Json.number(exchange.json(), "maxMessages", 0);
    if (asked <= 0) {
      throw ApiException.invalid(
          "You have passed an invalid argument to the service (argument=max_messages).");
    }
    long count = Math.min(Math.min(asked, 1000), exchange.effects().pageSize());
    ObjectNode reply = Json.object();
    Json.putList(
        reply, "receivedMessages", pubSub.pull(subscription(exchange), count), message -> message);
    return Reply.json(reply);
  }

  private Reply acknowledge(Exchange exchange) {
    pubSub.acknowledge(subscription(exchange), ackIds(exchange.json()));
    return Reply.json(Json.object());
  }

  private Reply modifyDeadline(Exchange exchange) {
    ObjectNode body = exchange.json();
    pubSub.modifyDeadline(subscription(exchange), ackIds(body), deadline(body));
    return Reply.json(Json.object());
  }

  private static byte[] data(JsonNode message) {
    try {
      return message.path("data").isTextual() ? message.get("data").binaryValue() : new byte[0];
    } catch (IOException e) {
      throw ApiException.invalid(
          "Invalid value at 'messages.data' (TYPE_BYTES), Base64 decoding failed");
    }
  }

  private static Set<String> ackIds(JsonNode body) {
    List<String> ids = Json.strings(body.path("ackIds"));
    if (ids.isEmpty() || ids.contains("")) {
      throw ApiException.invalid("You have not specified an ack ID in the request.");
    }
    return Set.copyOf(ids);
  }

  private static long deadline(JsonNode body) {
    long seconds = Json.number(body, "ackDeadlineSeconds", 0);
    if (seconds < 0 || seconds > MAX_DEADLINE_SECONDS) {
      throw ApiException.invalid("Invalid ack deadline given (ack_deadline=" + seconds + ").");
    }
    return seconds;
  }

  private static String topic(Exchange exchange) {
    return "projects/" + exchange.path("project") + "/topics/" + exchange.path("id");
  }

  private static String subscription(Exchange exchange) {
    return "projects/" + exchange.path("project") + "/subscriptions/" + exchange.path("id");
  }
}
