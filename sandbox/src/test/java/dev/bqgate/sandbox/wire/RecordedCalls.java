package dev.bqgate.sandbox.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.bqgate.sandbox.http.Json;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Replays the HTTP or gRPC calls of one case. An answer matches when it holds every recorded key
 * with the recorded value; {@code <*>} stands for any value, and lists must have the same length.
 */
final class RecordedCalls {
  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer().preservingProtoFieldNames().alwaysPrintFieldsWithNoPresence();

  private final RecordedCase files;
  private final List<String> differences = new ArrayList<>();

  RecordedCalls(RecordedCase files) {
    this.files = files;
  }

  List<String> replayHttp() throws IOException {
    files.setUp();
    for (int i = 0; i < files.json("setup_requests.json").size(); i++) {
      JsonNode request = files.json("setup_requests.json").get(i);
      JsonNode reply = Json.parseObject(send(request).body());
      files.capture(request, reply);
      if (request.has("await_job")) {
        Clients.awaitJob(reply);
      }
    }
    // The recorded project had older jobs, so its list of one has a next page.
    send(
        Json.parseObject(
            files.expand(
                """
        {"method":"POST","path":"/bigquery/v2/projects/${PROJECT}/queries","body":{"query":"SELECT 1","useLegacySql":false}}""")));
    HttpResponse<String> response = send(files.json("request.json"));
    ObjectNode actual = Json.object().put("http_status", response.statusCode());
    actual
        .putObject("headers")
        .put(
            "content-type",
            response.headers().firstValue("content-type").orElse("").replaceFirst(";.*", ""));
    actual.set("body", Json.parseObject(response.body()));
    compare(
        "",
        ((ObjectNode) files.json("expected_response.json"))
            .retain("http_status", "headers", "body"),
        actual);
    return differences;
  }

  List<String> replayGrpc() throws IOException {
    files.setUp();
    for (int i = 0; i < files.json("request.json").get("calls").size(); i++) {
      JsonNode call = files.json("request.json").get("calls").get(i);
      ObjectNode actual = invoke(call.get("method").asText(), call.get("request"));
      files.capture(call, actual.path("response"));
      compare("/" + i, files.json("expected_response.json").get("calls").get(i), actual);
    }
    return differences;
  }

  private HttpResponse<String> send(JsonNode request) throws IOException {
    String body =
        request.has("body_bin")
            ? files.text(request.get("body_bin").asText())
            : request.path("body").toString();
    return Clients.send(
        request.get("method").asText(),
        request.get("path").asText(),
        body,
        "Content-Type",
        request.at("/headers/Content-Type").asText("application/json"));
  }

  @SuppressWarnings(
      "unchecked") // Every method of the two services takes and gives a protocol buffer.
  private static ObjectNode invoke(String name, JsonNode json) throws IOException {
    MethodDescriptor<Message, Message> method =
        (MethodDescriptor<Message, Message>)
            Stream.of(
                    BigQueryReadGrpc.getServiceDescriptor(),
                    BigQueryWriteGrpc.getServiceDescriptor())
                .flatMap(service -> service.getMethods().stream())
                .filter(candidate -> candidate.getFullMethodName().endsWith(name.replace('.', '/')))
                .findFirst()
                .orElseThrow();
    Message.Builder request =
        ((MethodDescriptor.PrototypeMarshaller<Message>) method.getRequestMarshaller())
            .getMessagePrototype().toBuilder();
    JsonFormat.parser().merge(json.toString(), request);
    ObjectNode actual = Json.object().put("method", name).put("status", "OK");
    try {
      ArrayNode responses = actual.putArray("responses");
      for (Iterator<Message> replies =
              ClientCalls.blockingServerStreamingCall(
                  Clients.CHANNEL, method, CallOptions.DEFAULT, request.build());
          replies.hasNext(); ) {
        responses.add(Json.parseObject(PRINTER.print(replies.next())));
      }
      return actual.set("response", responses.get(0));
    } catch (StatusRuntimeException e) {
      return actual
          .put("status", e.getStatus().getCode().name())
          .put("error_message", e.getStatus().getDescription());
    }
  }

  private void compare(String path, JsonNode expected, JsonNode actual) {
    if (actual.isMissingNode()) {
      differences.add(path + " is missing");
    } else if (expected.isObject()) {
      expected.forEachEntry((key, value) -> compare(path + "/" + key, value, actual.path(key)));
      Stream.of("rows", "pageToken", "insertErrors")
          .filter(key -> actual.has(key) && !expected.has(key))
          .forEach(key -> differences.add(path + "/" + key + " is extra"));
    } else if (expected.isArray() && expected.size() == actual.size()) {
      for (int i = 0; i < expected.size(); i++) {
        compare(path + "/" + i, expected.get(i), actual.get(i));
      }
    } else if (expected.isArray()
        || !(expected.asText().equals("<*>") || expected.asText().equals(actual.asText()))) {
      differences.add(path + " is " + actual + ", not " + expected);
    }
  }
}
