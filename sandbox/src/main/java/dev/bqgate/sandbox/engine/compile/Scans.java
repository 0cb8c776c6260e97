package dev.bqgate.sandbox.engine.compile;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import com.google.common.collect.Iterables;
import dev.bqgate.dialect.type.TableName;
import dev.bqgate.sandbox.engine.catalog.Partitioning;
import dev.bqgate.sandbox.engine.catalog.Table;
import dev.bqgate.sandbox.engine.store.Database;
import dev.bqgate.sandbox.engine.store.Encoding;
import dev.bqgate.sandbox.engine.store.JavaFunctions;
import dev.bqgate.sandbox.engine.store.Rows;
import dev.bqgate.sandbox.engine.store.Sizes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables that a statement reads, and which of their columns and partitions it pays for. */
public final class Scans {
  private static final long MEBIBYTE = 1 << 20;
  private static final long MINIMUM_BILLED = 10 * MEBIBYTE;

  /** A reference to a column, with the new name if a select list only passes it on. */
  private static final Pattern USE =
      Pattern.compile("(?<! AS )(%1$s)(?: AS (%1$s))?".formatted(Compiler.COLUMN.pattern()));

  private final Database database;
  private final JavaFunctions functions;
  private final List<Scan> scans = new ArrayList<>();
  private final Set<TableName> referenced = new LinkedHashSet<>();

  /** For each column that decides partitions or wildcard tables, the scans that it prunes. */
  private final Map<String, List<Key>> keys = new HashMap<>();

  private final List<Rows> others = new ArrayList<>();
  private final List<String> compared = new ArrayList<>();
  private long otherBytes;

  /** Holding the rows also keeps their segments alive while the statement runs. */
  private record Scan(
      Table table,
      Rows rows,
      List<Column> columns,
      List<String> partitionFilters,
      List<String> tableFilters) {}

  private record Key(String storedSql, List<String> filters) {}

  /** Bytes read, and bytes billed: whole mebibytes, and at least ten for each table. */
  public record Cost(long processed, long billed) {}

  Scans(Database database, JavaFunctions functions) {
    this.database = database;
    this.functions = functions;
  }

  public List<TableName> referencedTables() {
    return List.copyOf(referenced);
  }

  public void reference(TableName name) {
    referenced.add(name);
  }

  void addMetadata(Rows rows, boolean billed) {
    others.add(rows);
    otherBytes += billed ? MINIMUM_BILLED : 0;
  }

  void addHistory(TableName table, List<Rows> appended) {
    reference(table);
    others.addAll(appended);
    otherBytes += appended.stream().mapToLong(Rows::bytes).sum();
  }

  /** Notes a scan whose stored columns are the first of {@code columns}. */
  void add(Table table, Rows rows, List<Column> columns, @Nullable String suffix) {
    Scan scan = new Scan(table, rows, columns, new ArrayList<>(), new ArrayList<>());
    scans.add(scan);
    reference(table.name());
    if (suffix != null) {
      key(Iterables.getLast(columns), new Key(Encoding.quote(suffix), scan.tableFilters()));
      return;
    }
    table
        .partitioning()
        .ifPresent(
            by -> {
              key(columns.get(by.column()), new Key("c" + by.column(), scan.partitionFilters()));
            });
  }

  private void key(Column column, Key key) {
    keys.computeIfAbsent(column.value().sql(), name -> new ArrayList<>()).add(key);
  }

  /** Lets filters on a query's output prune the scans below it. */
  void rename(String from, String to) {
    for (Key key : List.copyOf(keys.getOrDefault(from, List.of()))) {
      keys.computeIfAbsent(to, name -> new ArrayList<>()).add(key);
    }
  }

  /** Notes an output that DISTINCT reads even if nothing else does. */
  void compare(String column) {
    compared.add(column);
  }

  /** Stops filters on a column from pruning, as a LIMIT below them does. */
  void block(Column column) {
    keys.remove(column.value().sql());
  }

  /** Notes one conjunct of a filter. It prunes if it looks at a key alone. */
  void filter(String condition) {
    Set<String> columns =
        Compiler.COLUMN
            .matcher(condition)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    if (columns.size() == 1) {
      for (Key key : keys.getOrDefault(Iterables.getOnlyElement(columns), List.of())) {
        key.filters()
            .add(
                Compiler.COLUMN
                    .matcher(condition)
                    .replaceAll(Matcher.quoteReplacement(key.storedSql())));
      }
    }
  }

  /** The cost of a statement's SQL. Refuses a scan that lacks a required partition filter. */
  public Cost cost(String sql) {
    Set<String> used = usedColumns(sql);
    Map<TableName, Long> bytes = new HashMap<>();
    for (Scan scan : scans) {
      List<Integer> columns =
          IntStream.range(0, scan.rows().fields().size())
              .filter(
                  i ->
                      !scan.columns().get(i).hidden()
                          && used.contains(scan.columns().get(i).value().sql()))
              .boxed()
              .toList();
      bytes.merge(scan.table().name(), bytes(scan, columns), Math::max);
    }
    long processed = otherBytes + bytes.values().stream().mapToLong(Long::longValue).sum();
    long rounded = (processed + MEBIBYTE - 1) / MEBIBYTE * MEBIBYTE;
    return new Cost(
        processed,
        processed == 0 ? 0 : Math.max(rounded, MINIMUM_BILLED * Math.max(1, bytes.size())));
  }

  private Set<String> usedColumns(String sql) {
    Deque<String> pending = new ArrayDeque<>(compared);
    Map<String, List<String>> origins = new HashMap<>();
    USE.matcher(sql)
        .results()
        .forEach(
            use ->
                (use.group(2) == null
                        ? pending
                        : origins.computeIfAbsent(use.group(2), name -> new ArrayList<>()))
                    .add(use.group(1)));
    Set<String> used = new HashSet<>();
    while (!pending.isEmpty()) {
      String column = pending.remove();
      if (used.add(column)) {
        pending.addAll(origins.getOrDefault(column, List.of()));
      }
    }
    return used;
  }

  private long bytes(Scan scan, List<Integer> columns) {
    Rows rows = scan.rows();
    if (!scan.tableFilters().isEmpty()
        && database.number("SELECT count(*) WHERE " + String.join(" AND ", scan.tableFilters()))
            == 0) {
      return 0;
    }
    Partitioning by = scan.table().partitioning().orElse(null);
    if (by != null && scan.partitionFilters().isEmpty() && scan.table().requiresPartitionFilter()) {
      throw invalidQuery(
          "Cannot query over table '%s' without a filter over column(s) '%s' that can be used for partition elimination"
              .formatted(
                  scan.table().name(), scan.table().stored().fields().get(by.column()).name()));
    }
    if (by == null || scan.partitionFilters().isEmpty()) {
      return rows.bytes(columns);
    }
    String size = Sizes.ofRow(rows.fields(), Rows.columnNames(rows.fields().size()), columns);
    return database.number(
        "SELECT CAST(sum(size) AS BIGINT) FROM (SELECT sum(%s) AS size FROM (%s) GROUP BY %s HAVING bool_or(%s))"
            .formatted(
                size,
                rows.sql(),
                by.idSql(functions),
                String.join(" AND ", scan.partitionFilters())));
  }
}
