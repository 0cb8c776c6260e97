package dev.bqgate.gateway.transfer.importing;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Parameter;
import dev.bqgate.driver.backend.Request;
import dev.bqgate.driver.option.Options;
import dev.bqgate.gateway.config.ConfigException;
import dev.bqgate.gateway.config.Section;
import dev.bqgate.gateway.transfer.importing.table.TargetName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An import described in YAML, read as a call of the procedure that carries it out. */
public final class ImportFile {
  private static final List<String> SELECTION_KEYS =
      List.of("project_id", "location", "where", "parameters");
  private static final List<String> IMPORT_KEYS =
      List.of("lookback", "unique_cursor", "allow_recreated_source", "temp_dataset", "temp_table");
  private static final List<String> GCS_KEYS =
      List.of("export_to_gcs", "gcs_bucket", "gcs_path_prefix");
  private static final List<String> OTHER_KEYS =
      List.of(
          "type",
          "auth_method",
          "json_keyfile",
          "client_id",
          "client_secret",
          "refresh_token",
          "import_type",
          "dataset",
          "table",
          "query",
          "query_option",
          "columns",
          "incremental",
          "incremental_columns");
  private static final List<String> OUT_KEYS =
      List.of("mode", "time_column", "timezone", "watermark_name");

  private final Path file;
  private final Section root;
  private final Section in;

  private ImportFile(Path file, Section root) throws ConfigException {
    this.file = file;
    this.root = root.allowing("in", "filters", "out");
    if (!root.has("in")) {
      throw root.mistake("in", "is required");
    }
    this.in =
        root.section("in")
            .allowing(
                Stream.of(OTHER_KEYS, SELECTION_KEYS, IMPORT_KEYS, GCS_KEYS)
                    .flatMap(List::stream)
                    .toArray(String[]::new));
    if (!in.text("type").orElse("bigquery").equalsIgnoreCase("bigquery")) {
      throw in.mistake("type", "must be bigquery");
    }
  }

  /** {@code ${NAME}} in a value is filled in from the environment. */
  public static ImportFile read(Path file, Map<String, String> environment) throws ConfigException {
    if (Files.notExists(file)) {
      throw new ConfigException("There is no file " + file + ".");
    }
    return new ImportFile(file, Section.read(file, environment));
  }

  public Request run() throws ConfigException {
    Map<String, String> arguments = selection();
    copy(in, IMPORT_KEYS, arguments);
    if (in.text("export_to_gcs").isPresent()) {
      copy(in, GCS_KEYS, arguments);
    } else if (in.has("gcs_bucket")) {
      throw in.mistake("gcs_bucket", "needs export_to_gcs: true");
    }
    addIncremental(arguments);
    addOut(arguments);
    return call(arguments.containsKey("query") ? "import_query" : "import_table", arguments);
  }

  /** A preview needs no {@code out}, and starts from no watermark. */
  public Request preview(long maxRows) throws ConfigException {
    Map<String, String> arguments = selection();
    arguments.put("max_rows", Long.toString(maxRows));
    return call("preview", arguments);
  }

  private static Request call(String procedure, Map<String, String> arguments) {
    String list = arguments.keySet().stream().map(name -> name + " => ?").collect(joining(", "));
    return Request.of("CALL bqgate." + procedure + "(" + list + ")")
        .withParameters(
            arguments.values().stream()
                .map(text -> Parameter.positional(SqlType.STRING, text))
                .toList());
  }

  public TargetName target() throws ConfigException {
    Section out = root.section("out");
    String schema = out.text("schema").map(name -> name + ".").orElse("");
    String prefix = out.requiredText("connection") + "." + schema;
    return out.value("table", table -> TargetName.parse(prefix + table))
        .orElseThrow(() -> out.mistake("table", "is required"));
  }

  /**
   * The driver properties for the file's own credentials and their project; empty if it has none.
   */
  public Map<String, String> credentials() throws ConfigException {
    Map<String, String> login = login();
    Map<String, String> properties = new HashMap<>();
    if (!login.isEmpty()) {
      // Those of the gateway's configuration must not mix with them.
      Stream.of(Options.KEY, Options.KEY_PATH, Options.ACCESS_TOKEN)
          .forEach(option -> properties.put(option.key(), ""));
      properties.putAll(login);
      in.text("project_id").ifPresent(project -> properties.put(Options.PROJECT_ID.key(), project));
    }
    return properties;
  }

  private Map<String, String> login() throws ConfigException {
    String implied = in.has("json_keyfile") ? "json_key" : in.has("refresh_token") ? "oauth2" : "";
    return switch (in.text("auth_method").orElse(implied).toLowerCase(Locale.ROOT)) {
      case "" -> Map.of();
      case "json_key" -> serviceAccountKey();
      case "oauth2" ->
          Map.of(
              Options.OAUTH_TYPE.key(), "2",
              Options.CLIENT_ID.key(), in.requiredText("client_id"),
              Options.CLIENT_SECRET.key(), in.requiredText("client_secret"),
              Options.REFRESH_TOKEN.key(), in.requiredText("refresh_token"));
      default -> throw in.mistake("auth_method", "must be json_key or oauth2");
    };
  }

  private Map<String, String> serviceAccountKey() throws ConfigException {
    Section key = in.section("json_keyfile").allowing("content", "path");

    Optional<String> path = key.text("path");
    if (path.isPresent()) {
      String resolved = file.toAbsolutePath().resolveSibling(path.get()).toString();
      return Map.of(Options.OAUTH_TYPE.key(), "0", Options.KEY_PATH.key(), resolved);
    }
    return Map.of(Options.OAUTH_TYPE.key(), "0", Options.KEY.key(), key.requiredText("content"));
  }

  private Map<String, String> selection() throws ConfigException {
    Map<String, String> arguments = new LinkedHashMap<>();
    Section options = in.section("query_option").allowing("use_legacy_sql", "use_query_cache");
    switch (importType()) {
      case "table" -> {
        arguments.put("source", in.requiredText("dataset") + "." + in.requiredText("table"));
        copy(options, List.of("use_query_cache"), arguments);
      }
      case "query" -> {
        arguments.put("query", in.requiredText("query"));
        copy(options, options.keys(), arguments);
      }
      default -> throw in.mistake("import_type", "must be table or query");
    }
    copy(in, SELECTION_KEYS, arguments);
    copyNames(in, "columns", arguments);
    addFilters(arguments);
    return arguments;
  }

  private String importType() throws ConfigException {
    if (!in.has("import_type") && in.has("query") && in.has("table")) {
      throw in.mistake("import_type", "is required when there are both a table and a query");
    }
    return in.text("import_type")
        .orElse(in.has("query") ? "query" : "table")
        .toLowerCase(Locale.ROOT);
  }

  private void addIncremental(Map<String, String> arguments) throws ConfigException {
    Optional<Incremental> kind = in.value("incremental", Incremental::parse);
    if (kind.isEmpty() && in.has("incremental_columns")) {
      throw in.mistake(
          "incremental_columns", "needs incremental: true, or false to import everything");
    }
    if (kind.isPresent() && kind.get() != Incremental.OFF) {
      copy(in, List.of("incremental"), arguments);
      copyNames(in, "incremental_columns", arguments);
    }
  }

  private void addFilters(Map<String, String> arguments) throws ConfigException {
    for (Section filter : root.sections("filters")) {
      if (!filter.requiredText("type").equals("add_time")) {
        throw filter.mistake(
            "type", "must be add_time. Use in.columns, in.where or a query for the rest");
      }
      filter.allowing("type", "from_value", "to_column");
      Section from = filter.section("from_value").allowing("mode");
      if (!from.requiredText("mode").equals("upload_time")) {
        throw from.mistake("mode", "must be upload_time");
      }
      Section to = filter.section("to_column").allowing("name", "type");
      if (!to.text("type").orElse("timestamp").equals("timestamp")) {
        throw to.mistake("type", "must be timestamp");
      }
      if (arguments.put("add_time", to.text("name").orElse("time")) != null) {
        throw filter.mistake("type", "is add_time for the second time");
      }
    }
  }

  private void addOut(Map<String, String> arguments) throws ConfigException {
    Section out = root.section("out");
    if (out.text("type").orElse("").equalsIgnoreCase("td")) {
      throw out.mistake(
          "type",
          "is td, but bqgate does not write to Treasure Data. Give out a connection (local, or a"
              + " database attached in bqgate.yml), a table and a mode instead");
    }
    out.allowing(
        Stream.concat(
                Stream.of("type", "connection", "schema", "table", "key_columns"),
                OUT_KEYS.stream())
            .toArray(String[]::new));
    arguments.put("target", target().toString());
    copy(out, OUT_KEYS, arguments);
    copyNames(out, "key_columns", arguments);
  }

  private static void copy(Section from, List<String> keys, Map<String, String> arguments)
      throws ConfigException {
    for (String key : keys) {
      from.text(key).ifPresent(text -> arguments.put(key, text));
    }
  }

  private static void copyNames(Section from, String key, Map<String, String> arguments)
      throws ConfigException {
    if (!from.texts(key).isEmpty()) {
      arguments.put(key, String.join(", ", from.texts(key)));
    }
  }
}
