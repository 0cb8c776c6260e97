package dev.bqgate.sandbox.engine.compile;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;

import com.google.common.base.Strings;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.function.Typed;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled FROM item.
 *
 * @param position the SQL for a row's place in a lone array or DML target
 */
record Source(String sql, List<Column> columns, List<Range> ranges, @Nullable String position) {
  static final Source NONE = new Source("", List.of(), List.of(), null);

  /** A table's alias. It stands for {@code value} if there is one, or else for the whole row. */
  record Range(String name, List<Column> columns, @Nullable Typed value) {
    Typed row() {
      return value != null
          ? value
          : Column.struct(Column.visible(columns)).as(new Typed.Computed());
    }
  }

  static Source of(String sql, List<Column> columns, @Nullable String alias) {
    return new Source(
        sql, columns, alias == null ? List.of() : List.of(new Range(alias, columns, null)), null);
  }

  /** A source whose rows are single values. The fields of a struct are its columns. */
  static Source ofValues(String sql, Typed value, @Nullable String alias) {
    List<Column> columns =
        value.kind() == TypeKind.STRUCT
            ? Column.fieldsOf(value)
            : List.of(new Column(Strings.nullToEmpty(alias), value));
    return new Source(
        sql,
        columns,
        alias == null ? List.of() : List.of(new Range(alias, List.of(), value)),
        null);
  }

  Source with(String otherSql) {
    return new Source(otherSql, columns, ranges, position);
  }

  /** The names of both sources, side by side. */
  Source beside(Source right) {
    for (Range range : right.ranges) {
      if (ranges.stream().anyMatch(other -> other.name().equalsIgnoreCase(range.name()))) {
        throw invalidQuery("Duplicate table alias " + range.name() + " in the same FROM clause");
      }
    }
    return new Source(
        sql + " CROSS JOIN " + right.sql,
        Stream.concat(columns.stream(), right.columns.stream()).toList(),
        Stream.concat(ranges.stream(), right.ranges.stream()).toList(),
        null);
  }
}
