package dev.bqgate.sandbox.wire;

import static dev.bqgate.sandbox.wire.Clients.PROJECT;
import static dev.bqgate.sandbox.wire.Clients.SANDBOX;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bqgate.sandbox.http.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each member of a good request in turn gets each odd value. None may crash the sandbox. */
class MalformedRequestsTest {
  private static final JsonNode ODD_VALUES =
      Json.parseObject("{\"all\":[null,\"\",\"\\n\",\"#\",-1,99999999999,[],[7],{}]}").get("all");

  private final List<String> crashes = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "/queries | {'query':'SELECT @p','useLegacySql':false,'maxResults':1,'location':'US','labels':{'a':'b'},'defaultDataset':{'datasetId':'DATASET'},"
            + "'queryParameters':[{'name':'p','parameterType':{'type':'RANGE','rangeElementType':{'type':'DATE'}},"
            + "'parameterValue':{'rangeValue':{'start':{'value':'2020-01-01'}}}}]}",
        "/jobs | {'configuration':{'load':{'sourceUris':['gs://BUCKET/f'],'destinationTable':{'datasetId':'DATASET','tableId':'t'},'autodetect':true,"
            + "'fieldDelimiter':',','quote':'~','skipLeadingRows':0,'maxBadRecords':0,'encoding':'UTF-8','timeZone':'UTC','dateFormat':'YYYY'}}}",
        "/jobs | {'configuration':{'extract':{'sourceTable':{'datasetId':'DATASET','tableId':'t'},'destinationUris':['gs://BUCKET/o'],'fieldDelimiter':';'}}}",
        "/datasets/DATASET/tables/t/insertAll | {'templateSuffix':'_a','rows':[{'insertId':'','json':{'int64_field_0':1}}]}"
      })
  void anOddMemberIsRefusedCleanly(String path, String template) {
    String dataset = Clients.newDataset();
    String bucket = Clients.newBucket();
    SANDBOX.execute("CREATE TABLE " + dataset + ".t (int64_field_0 INT64)");
    SANDBOX.objects().put(bucket, "f", "1\n".getBytes(UTF_8));
    String url = PROJECT + path.replace("DATASET", dataset);
    ObjectNode request =
        Json.parseObject(
            template.replace('\'', '"').replace("DATASET", dataset).replace("BUCKET", bucket));
    assertThat(Clients.reason(send(url, request))).isEmpty();

    varyMembers(url, request, request);

    assertThat(crashes).isEmpty();
  }

  private void varyMembers(String url, ObjectNode request, JsonNode node) {
    if (node instanceof ObjectNode object) {
      for (String name : object.propertyStream().map(member -> member.getKey()).toList()) {
        JsonNode good = object.get(name);
        for (JsonNode odd : ODD_VALUES) {
          object.set(name, odd);
          JsonNode reply = send(url, request);
          if (Clients.reason(reply).equals("internalError")) {
            crashes.add(name + " = " + odd + ": " + reply.findPath("message"));
          }
        }
        object.set(name, good);
      }
    }
    node.valueStream().toList().forEach(child -> varyMembers(url, request, child));
  }

  private static JsonNode send(String url, JsonNode request) {
    return Clients.awaitJob(Clients.post(url, request.toString()));
  }
}
