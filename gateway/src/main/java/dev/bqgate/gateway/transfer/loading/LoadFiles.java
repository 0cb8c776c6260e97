package dev.bqgate.gateway.transfer.loading;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.gateway.access.Caller;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.config.Quantities;
import dev.bqgate.gateway.procedure.Argument;
import dev.bqgate.gateway.procedure.Arguments;
import dev.bqgate.gateway.procedure.Call;
import dev.bqgate.gateway.procedure.Procedure;
import dev.bqgate.gateway.state.Locks;
import dev.bqgate.gateway.state.Run;
import dev.bqgate.gateway.transfer.staging.Progress;
import dev.bqgate.gateway.transfer.staging.Recovery;
import dev.bqgate.gateway.transfer.staging.TableLayout;
import dev.bqgate.gateway.transfer.staging.Target;
import dev.bqgate.gateway.transfer.staging.WriteArguments;
import dev.bqgate.gateway.transfer.staging.WriteContext;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code load_files} procedure. */
public final class LoadFiles {
  enum CreateDisposition {
    CREATE_IF_NEEDED,
    CREATE_NEVER
  }

  private static final Argument<String> SOURCE =
      Argument.text(
              "source",
              "A path or glob under the gateway's `files` folder, or a `gs://` URI with wildcards; several go on a line each.")
          .required();
  private static final Argument<String> TARGET =
      Argument.text("target", "The BigQuery table, or `table$20240115` for one partition.")
          .required();
  private static final Argument<FileFormat> FORMAT =
      Argument.of(
          "format",
          SqlType.STRING,
          FileFormat::parse,
          "`CSV`, `JSON`, `AVRO`, `PARQUET` or `ORC`; by default from the files' extension.");
  private static final Argument<WriteDisposition> WRITE_DISPOSITION =
      Argument.choice(
              "write_disposition", WriteDisposition.class, "What to do about the table's rows.")
          .byDefault("write_append");
  private static final Argument<CreateDisposition> CREATE_DISPOSITION =
      Argument.choice(
              "create_disposition", CreateDisposition.class, "Whether a missing table is created.")
          .byDefault("create_if_needed");
  private static final Argument<Boolean> AUTO_DETECT =
      Argument.flag(
              "auto_detect", "Lets BigQuery guess the schema of a new table from CSV or JSON.")
          .byDefault("false");
  private static final Argument<List<Field>> SCHEMA =
      Argument.of(
          "schema",
          SqlType.STRING,
          SchemaText::parse,
          "The files' columns, as `id INT64, name STRING`, `id:INTEGER,name:STRING` or BigQuery's JSON.");
  private static final Argument<Long> COUNT =
      Argument.integer("count", 0, Long.MAX_VALUE, "Sends a batch when it has this many records.")
          .byDefault("0");
  private static final Argument<Long> BYTE_SIZE =
      Argument.of(
              "byte_size",
              SqlType.STRING,
              text -> text.equals("0") ? 0 : Quantities.bytes(text),
              "Sends a batch when it has this size, as in `50 MB`.")
          .byDefault("0");
  private static final Argument<Duration> PERIOD =
      Argument.duration("period", "Sends a batch when its first record is this old, as in `30s`.");
  private static final Argument<Long> MAX_IN_FLIGHT =
      Argument.integer("max_in_flight", 1, 256, "How many batches are uploaded at once.")
          .byDefault("64");

  /** The columns that {@link #result} fills. */
  public static final List<Field> COLUMNS =
      List.of(
          Field.of("files", SqlType.INT64),
          Field.of("rows_rejected", SqlType.INT64),
          Field.of("rejected", SqlType.STRING));

  private final Function<Caller, FileSources> sources;

  private LoadFiles(Function<Caller, FileSources> sources) {
    this.sources = sources;
  }

  /** The procedure for a gateway's clients. */
  public static Procedure confined() {
    return new LoadFiles(FileSources::confined).procedure();
  }

  /** The same for the user who started this process, who may name any path, or {@code -}. */
  public static Procedure local(InputStream standardInput) {
    return new LoadFiles(caller -> FileSources.local(standardInput)).procedure();
  }

  public static List<@Nullable Object> result(int files, Rejections rejections) {
    return Arrays.asList(
        (long) files, rejections.count(), rejections.count() == 0 ? null : rejections.toString());
  }

  private Procedure procedure() {
    return Procedure.named(
            "load_files",
            Role.WRITER,
            "Loads CSV, JSON Lines, Avro, Parquet or ORC files into BigQuery.")
        .taking(SOURCE, TARGET, FORMAT, WRITE_DISPOSITION, CREATE_DISPOSITION, AUTO_DETECT, SCHEMA)
        .taking(LoadArguments.ALL)
        .taking(COUNT, BYTE_SIZE, PERIOD, MAX_IN_FLIGHT)
        .taking(TableLayout.ALL)
        .taking(WriteArguments.ALL)
        .checking(LoadFiles::check)
        .returning(COLUMNS.toArray(Field[]::new))
        .example("source => 'orders/*.csv', target => 'sales.orders'")
        .running(this::load);
  }

  private static void check(Arguments arguments) throws SQLException {
    LoadArguments.check(arguments);
    TableLayout.check(arguments);
    if (arguments.get(WRITE_DISPOSITION) == WriteDisposition.WRITE_EMPTY
        && arguments.get(TARGET).contains("$")) {
      throw arguments.mistake("WRITE_EMPTY is for a whole table, not for a $partition.");
    }
  }

  private List<@Nullable Object> load(Call call, Run run) throws SQLException {
    WriteContext context = WriteArguments.context(call, run);
    TableName name = context.table(call.get(TARGET));
    run.setTarget(name.toString());
    List<InputFile> files =
        sources
            .apply(call.caller())
            .find(
                context::storage,
                call.get(SOURCE).lines().filter(line -> !line.isBlank()).toList());
    LoadOptions options = options(call, files);
    Locks.Lock lock =
        options.disposition() == WriteDisposition.WRITE_APPEND
            ? null
            : call.lockTarget(name.toString());
    try (lock) {
      context = lock == null ? context : context.holding(name.toString());
      Recovery.before(context, name);
      Target target = Target.find(context, name);
      if (!target.exists() && call.get(CREATE_DISPOSITION) == CreateDisposition.CREATE_NEVER) {
        throw SqlState.NOT_FOUND.error(
            name + " does not exist, and create_disposition is CREATE_NEVER.");
      }
      if (options.format().isText()
          && target.definition().fields().isEmpty()
          && options.schema().isEmpty()
          && !call.get(AUTO_DETECT)) {
        throw SqlState.NOT_FOUND.error(
            "%s %s. Give schema, or set auto_detect."
                .formatted(name, target.exists() ? "has no schema" : "does not exist"));
      }
      return result(
          files.size(),
          new Loader(context, run, target, options).load(files, rejections -> Progress.NONE));
    }
  }

  private static LoadOptions options(Call call, List<InputFile> files) throws SQLException {
    // A stream has no name to tell by.
    FileFormat fallback = files.get(0).isStandardInput() ? FileFormat.NEWLINE_DELIMITED_JSON : null;
    FileFormat format =
        call.find(FORMAT).isPresent()
            ? call.get(FORMAT)
            : FileFormat.of(files, fallback, FORMAT.name());
    LoadOptions options =
        new LoadOptions(
            call.arguments(),
            format,
            call.get(WRITE_DISPOSITION),
            call.find(SCHEMA).orElse(List.of()),
            new Batching(
                call.get(COUNT), call.get(BYTE_SIZE), call.find(PERIOD).orElse(Duration.ZERO)),
            Math.toIntExact(call.get(MAX_IN_FLIGHT)));
    if (options.batching().isOn() && !files.stream().allMatch(options::isReadByGateway)) {
      throw call.arguments()
          .mistake("count, byte_size and period cut only CSV and JSON that the gateway reads.");
    }
    return options;
  }
}
