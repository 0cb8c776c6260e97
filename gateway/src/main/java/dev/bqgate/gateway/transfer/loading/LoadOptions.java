package dev.bqgate.gateway.transfer.loading;

import com.google.api.services.bigquery.model.JobConfigurationLoad;
import com.google.api.services.bigquery.model.ParquetOptions;
import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.loading.LoadArguments.ColumnMatch;
import dev.bqgate.gateway.transfer.loading.text.TextOptions;
import dev.bqgate.gateway.transfer.loading.text.TextOptions.UnknownColumns;
import dev.bqgate.gateway.transfer.staging.NewColumns;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * How one call loads its files.
 *
 * @param arguments has the {@link LoadArguments}
 * @param schema none to use the table's or, with no table, to detect one
 */
public record LoadOptions(
    Arguments arguments,
    FileFormat format,
    WriteDisposition disposition,
    List<Field> schema,
    Batching batching,
    int maxInFlight) {

  /** For files that are loaded together into a table that exists. */
  public static LoadOptions of(
      Arguments arguments, FileFormat format, WriteDisposition disposition) {
    return new LoadOptions(
        arguments,
        format,
        disposition,
        List.of(),
        new Batching(0, 0, Duration.ZERO),
        Integer.MAX_VALUE);
  }

  /** Whether each batch is committed by itself. */
  boolean commitsBatches() {
    return batching.isOn() && disposition == WriteDisposition.WRITE_APPEND;
  }

  NewColumns newColumns() {
    return arguments.get(LoadArguments.NEW_COLUMNS);
  }

  boolean isReadByGateway(InputFile file) {
    return format.isText()
        && (!file.isInCloudStorage()
            || arguments.get(LoadArguments.READ_BY) == LoadArguments.ReadBy.GATEWAY);
  }

  long maxBadRecords() {
    return arguments.get(LoadArguments.MAX_BAD_RECORDS);
  }

  void requireTolerable(Rejections rejections) throws SQLException {
    if (rejections.count() > maxBadRecords()) {
      throw SqlState.DATA_ERROR.error(
          "More records were rejected than max_bad_records (%d) allows:\n%s"
              .formatted(maxBadRecords(), rejections));
    }
  }

  TextOptions text() {
    String quote = arguments.get(LoadArguments.QUOTE);
    UnknownColumns unknown =
        newColumns() == NewColumns.ADD ? UnknownColumns.ADD : UnknownColumns.FAIL;
    return new TextOptions(
        arguments.get(LoadArguments.ENCODING),
        arguments.find(LoadArguments.FIELD_DELIMITER).orElse(null),
        quote.isEmpty() ? null : quote.charAt(0),
        arguments.find(LoadArguments.SKIP_LEADING_ROWS).orElse(null),
        arguments.find(LoadArguments.HEADER).orElse(List.of()),
        arguments.find(LoadArguments.SOURCE_COLUMN_MATCH).orElse(null) == ColumnMatch.POSITION,
        arguments.get(LoadArguments.ALLOW_JAGGED_ROWS),
        arguments.get(LoadArguments.IGNORE_UNKNOWN_VALUES) ? UnknownColumns.IGNORE : unknown,
        arguments.find(LoadArguments.NULL_MARKER).orElse(null));
  }

  /** The job for a {@link Spool}, whose records are all in one form. */
  JobConfigurationLoad spoolJob() {
    JobConfigurationLoad job = job();
    return format == FileFormat.CSV ? job.setSkipLeadingRows(1).setAllowQuotedNewlines(true) : job;
  }

  /** The job for files that BigQuery reads as they are. */
  JobConfigurationLoad fileJob() {
    JobConfigurationLoad job = job();
    if (format.isText()) {
      job.setEncoding(arguments.get(LoadArguments.ENCODING).name());
    } else {
      job.setDecimalTargetTypes(arguments.get(LoadArguments.DECIMAL_TARGET_TYPES))
          .setReferenceFileSchemaUri(
              arguments.find(LoadArguments.REFERENCE_FILE_SCHEMA_URI).orElse(null));
    }
    return switch (format) {
      case CSV ->
          job.setFieldDelimiter(
                  arguments.find(LoadArguments.FIELD_DELIMITER).orElse(',').toString())
              .setQuote(arguments.get(LoadArguments.QUOTE))
              .setSkipLeadingRows(
                  arguments
                      .find(LoadArguments.SKIP_LEADING_ROWS)
                      .map(Math::toIntExact)
                      .orElse(null))
              .setSourceColumnMatch(
                  arguments.find(LoadArguments.SOURCE_COLUMN_MATCH).map(Enum::name).orElse(null))
              .setAllowJaggedRows(arguments.get(LoadArguments.ALLOW_JAGGED_ROWS))
              .setAllowQuotedNewlines(arguments.get(LoadArguments.ALLOW_QUOTED_NEWLINES))
              .setNullMarker(arguments.find(LoadArguments.NULL_MARKER).orElse(null));
      case AVRO -> job.setUseAvroLogicalTypes(arguments.get(LoadArguments.USE_AVRO_LOGICAL_TYPES));
      case PARQUET ->
          job.setParquetOptions(
              new ParquetOptions()
                  .setEnumAsString(arguments.get(LoadArguments.PARQUET_ENUM_AS_STRING))
                  .setEnableListInference(
                      arguments.get(LoadArguments.PARQUET_ENABLE_LIST_INFERENCE)));
      case NEWLINE_DELIMITED_JSON, ORC -> job;
    };
  }

  private JobConfigurationLoad job() {
    JobConfigurationLoad job =
        new JobConfigurationLoad()
            .setSourceFormat(format.name())
            .setIgnoreUnknownValues(arguments.get(LoadArguments.IGNORE_UNKNOWN_VALUES));
    if (newColumns() == NewColumns.ADD) {
      job.setSchemaUpdateOptions(List.of("ALLOW_FIELD_ADDITION"));
    }
    if (format == FileFormat.CSV) {
      job.setPreserveAsciiControlCharacters(
          arguments.get(LoadArguments.PRESERVE_ASCII_CONTROL_CHARACTERS));
    }
    if (format.isText()) {
      job.setMaxBadRecords(Math.toIntExact(maxBadRecords()))
          .setTimeZone(arguments.find(LoadArguments.TIME_ZONE).orElse(null))
          .setDateFormat(arguments.find(LoadArguments.DATE_FORMAT).orElse(null))
          .setTimeFormat(arguments.find(LoadArguments.TIME_FORMAT).orElse(null))
          .setDatetimeFormat(arguments.find(LoadArguments.DATETIME_FORMAT).orElse(null))
          .setTimestampFormat(arguments.find(LoadArguments.TIMESTAMP_FORMAT).orElse(null));
    }
    return job;
  }
}
