package dev.bqgate.conformance.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bqgate.sandbox.fault.Call;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that only BigQuery acts on reach its load job, which is then refused. */
class LoadOptionsTest extends WriteFixture {
  @BeforeEach
  void createTable() throws Exception {
    execute("CREATE TABLE $.t (id INT64)");
    scenario.always(Call.JOBS_INSERT, Call.JOBS_UPLOAD).deny("bigquery.jobs.create");
  }

  @ParameterizedTest
  @ValueSource(strings = {"load_files", "transfer"})
  void timeFormatsReachTheJobWhoeverReadsTheText(String procedure) throws Exception {
    String options =
        "time_zone => 'Asia/Tokyo', date_format => 'DD/MM/YYYY', time_format => 'HH24.MI',"
            + " datetime_format => 'YYYYMMDD HH24', timestamp_format => 'YYYY.MM.DD HH24', read_by => ";
    String expected =
        """
        {"timeZone": "Asia/Tokyo", "dateFormat": "DD/MM/YYYY", "timeFormat": "HH24.MI",
         "datetimeFormat": "YYYYMMDD HH24", "timestampFormat": "YYYY.MM.DD HH24"}
        """;

    assertSends(procedure, "a.csv", options + "'gateway'", expected);
    assertSends(procedure, "a.csv", options + "'bigquery'", expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"load_files", "transfer"})
  void csvOptionsReachTheJobWhereBigQueryReads(String procedure) throws Exception {
    assertSends(
        procedure,
        "a.csv",
        "read_by => 'bigquery', field_delimiter => ';', quote => '~', skip_leading_rows => 2, encoding => 'ISO_8859_1',"
            + " allow_jagged_rows => true, allow_quoted_newlines => true, null_marker => 'NA', max_bad_records => 3,"
            + " preserve_ascii_control_characters => true, ignore_unknown_values => true",
        """
        {"sourceFormat": "CSV", "fieldDelimiter": ";", "quote": "~", "skipLeadingRows": 2, "encoding": "ISO-8859-1",
         "allowJaggedRows": true, "allowQuotedNewlines": true, "nullMarker": "NA", "maxBadRecords": 3,
         "preserveAsciiControlCharacters": true, "ignoreUnknownValues": true}
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"load_files", "transfer"})
  void optionsOfBinaryFormatsReachTheJob(String procedure) throws Exception {
    assertSends(
        procedure,
        "a.parquet",
        "parquet_enum_as_string => true, parquet_enable_list_inference => true, decimal_target_types => 'bignumeric, string'",
        """
        {"sourceFormat": "PARQUET", "decimalTargetTypes": ["BIGNUMERIC", "STRING"],
         "parquetOptions": {"enumAsString": true, "enableListInference": true}}
        """);
    assertSends(
        procedure,
        "a.avro",
        "use_avro_logical_types => false",
        """
        {"sourceFormat": "AVRO", "useAvroLogicalTypes": false}
        """);
    assertSends(
        procedure,
        "a.orc",
        "reference_file_schema_uri => 'gs://sandbox/$/a.orc'",
        """
        {"sourceFormat": "ORC", "sourceUris": ["gs://sandbox/$/a.orc"], "referenceFileSchemaUri": "gs://sandbox/$/a.orc",
         "decimalTargetTypes": ["NUMERIC", "BIGNUMERIC", "STRING"]}
        """);
  }

  private void assertSends(String procedure, String file, String options, String expected)
      throws Exception {
    putObject(file, "id\n1\n");
    scenario.clearLog();

    assertFails(
            procedure,
            "source => 'gs://sandbox/$/%s', target => '$.t', %s".formatted(file, options))
        .hasMessageContaining("bigquery.jobs.create");

    JsonNode job = jobs("load").get(0);
    assertThat(job.properties())
        .containsAll(new ObjectMapper().readTree(expand(expected)).properties());
  }
}
