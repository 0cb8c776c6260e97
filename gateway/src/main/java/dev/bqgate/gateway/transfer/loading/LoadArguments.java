package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.transfer.staging.NewColumns;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The arguments that say how files are read, which loads and transfers share. */
public final class LoadArguments {
  /** Who reads CSV and JSON that lies in Cloud Storage. */
  enum ReadBy {
    GATEWAY,
    BIGQUERY
  }

  enum ColumnMatch {
    NAME,
    POSITION
  }

  static final Argument<Long> MAX_BAD_RECORDS =
      Argument.integer(
              "max_bad_records",
              0,
              Integer.MAX_VALUE,
              "How many records may be rejected before the load fails.")
          .byDefault("0");
  static final Argument<Boolean> IGNORE_UNKNOWN_VALUES =
      flag("ignore_unknown_values", "Leaves out values that the table has no column for.");
  static final Argument<NewColumns> NEW_COLUMNS =
      Argument.choice(
              "new_columns", NewColumns.class, "What to do about a column that the table lacks.")
          .byDefault("fail");
  static final Argument<ReadBy> READ_BY =
      Argument.choice(
              "read_by",
              ReadBy.class,
              "Whether CSV and JSON in Cloud Storage are checked and tidied on their way through the gateway, or are read by BigQuery as they are.")
          .byDefault("gateway");
  static final Argument<Charset> ENCODING =
      Argument.of("encoding", SqlType.STRING, LoadArguments::charset, "The encoding of text files.")
          .byDefault("UTF-8");
  static final Argument<Character> FIELD_DELIMITER =
      Argument.of(
          "field_delimiter",
          SqlType.STRING,
          LoadArguments::character,
          "CSV: what separates fields; by default the one of `,`, `;`, tab and `|` that the file uses.");
  static final Argument<String> QUOTE =
      Argument.of(
              "quote",
              SqlType.STRING,
              text -> text.isEmpty() ? "" : character(text).toString(),
              "CSV: the quote character, or empty for none.")
          .byDefault("\"");
  static final Argument<Long> SKIP_LEADING_ROWS =
      Argument.integer(
          "skip_leading_rows",
          0,
          Integer.MAX_VALUE,
          "CSV: the lines down to and including the header; by default a header is recognized by its names.");
  static final Argument<List<String>> HEADER =
      Argument.names("header", "CSV: the columns of files that do not name them.");
  static final Argument<ColumnMatch> SOURCE_COLUMN_MATCH =
      Argument.choice(
          "source_column_match",
          ColumnMatch.class,
          "CSV: how fields find their columns; by default by name, if there is a header.");
  static final Argument<Boolean> ALLOW_JAGGED_ROWS =
      flag("allow_jagged_rows", "CSV: takes missing fields at the end of a row for NULL.");
  static final Argument<Boolean> ALLOW_QUOTED_NEWLINES =
      flag(
          "allow_quoted_newlines",
          "CSV that BigQuery reads: allows line ends inside quotes. The gateway always does.");
  static final Argument<Boolean> PRESERVE_ASCII_CONTROL_CHARACTERS =
      flag("preserve_ascii_control_characters", "CSV: accepts NUL and other control characters.");
  static final Argument<String> NULL_MARKER =
      Argument.text(
          "null_marker", "CSV: the text that stands for NULL; by default an empty field.");
  static final Argument<String> TIME_ZONE =
      Argument.text(
          "time_zone", "The zone of timestamps in text files that name none; by default UTC.");
  static final Argument<String> DATE_FORMAT =
      Argument.text("date_format", "How text files write a DATE, as in `DD/MM/YYYY`.");
  static final Argument<String> TIME_FORMAT =
      Argument.text("time_format", "How they write a TIME.");
  static final Argument<String> DATETIME_FORMAT =
      Argument.text("datetime_format", "How they write a DATETIME.");
  static final Argument<String> TIMESTAMP_FORMAT =
      Argument.text("timestamp_format", "How they write a TIMESTAMP.");
  static final Argument<Boolean> USE_AVRO_LOGICAL_TYPES =
      Argument.flag(
              "use_avro_logical_types", "Avro: loads dates and times as such, not as integers.")
          .byDefault("true");
  static final Argument<Boolean> PARQUET_ENUM_AS_STRING =
      flag("parquet_enum_as_string", "Parquet: loads ENUM as STRING, not BYTES.");
  static final Argument<Boolean> PARQUET_ENABLE_LIST_INFERENCE =
      flag("parquet_enable_list_inference", "Parquet: loads LIST as a plain ARRAY.");
  static final Argument<List<String>> DECIMAL_TARGET_TYPES =
      Argument.of(
              "decimal_target_types",
              SqlType.STRING,
              LoadArguments::decimalTypes,
              "Avro, Parquet, ORC: the types that a decimal may take.")
          .byDefault("NUMERIC, BIGNUMERIC, STRING");
  static final Argument<String> REFERENCE_FILE_SCHEMA_URI =
      Argument.text(
          "reference_file_schema_uri",
          "Avro, Parquet, ORC: a file in Cloud Storage whose schema all are read with.");

  public static final List<Argument<?>> ALL =
      List.of(
          MAX_BAD_RECORDS,
          IGNORE_UNKNOWN_VALUES,
          NEW_COLUMNS,
          READ_BY,
          ENCODING,
          FIELD_DELIMITER,
          QUOTE,
          SKIP_LEADING_ROWS,
          HEADER,
          SOURCE_COLUMN_MATCH,
          ALLOW_JAGGED_ROWS,
          ALLOW_QUOTED_NEWLINES,
          PRESERVE_ASCII_CONTROL_CHARACTERS,
          NULL_MARKER,
          TIME_ZONE,
          DATE_FORMAT,
          TIME_FORMAT,
          DATETIME_FORMAT,
          TIMESTAMP_FORMAT,
          USE_AVRO_LOGICAL_TYPES,
          PARQUET_ENUM_AS_STRING,
          PARQUET_ENABLE_LIST_INFERENCE,
          DECIMAL_TARGET_TYPES,
          REFERENCE_FILE_SCHEMA_URI);

  private LoadArguments() {}

  public static void check(Arguments arguments) throws SQLException {
    if (arguments.get(IGNORE_UNKNOWN_VALUES) && arguments.get(NEW_COLUMNS) == NewColumns.ADD) {
      throw arguments.mistake(
          "ignore_unknown_values leaves out what new_columns => 'add' would add. Give one.");
    } else if (arguments.isGiven(HEADER) && arguments.get(READ_BY) == ReadBy.BIGQUERY) {
      throw arguments.mistake("header needs read_by => 'gateway'.");
    } else if (arguments.find(FIELD_DELIMITER).map(String::valueOf).equals(arguments.find(QUOTE))) {
      throw arguments.mistake("field_delimiter and quote must differ.");
    }
  }

  private static Argument<Boolean> flag(String name, String help) {
    return Argument.flag(name, help).byDefault("false");
  }

  /** Reads one character, or {@code \t} or {@code tab} for a tab. */
  public static Character character(String text) {
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    } else if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
      throw new IllegalArgumentException("must be one character");
    }
    return text.charAt(0);
  }

  /** Also reads the transfer service's spellings, such as UTF16BE and ISO_8859_1. */
  private static Charset charset(String text) {
    try {
      return Charset.forName(text.replaceFirst("(?i)^UTF(?=\\d)", "UTF-"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be an encoding, such as UTF-8, ISO-8859-1 or UTF-16", e);
    }
  }

  private static List<String> decimalTypes(String text) {
    List<String> types =
        Arrays.stream(text.split(",")).map(type -> type.strip().toUpperCase(Locale.ROOT)).toList();
    if (!Set.of("NUMERIC", "BIGNUMERIC", "STRING").containsAll(types)
        || Set.copyOf(types).size() < types.size()) {
      throw new IllegalArgumentException(
          "must list NUMERIC, BIGNUMERIC or STRING, each at most once");
    }
    return types;
  }
}
