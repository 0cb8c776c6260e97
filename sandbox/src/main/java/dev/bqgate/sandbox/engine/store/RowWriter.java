package dev.bqgate.sandbox.engine.store;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.sandbox.fault.ApiException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Collects rows that no table shows yet. Closing it before {@link #finish} discards them. */
public final class RowWriter implements AutoCloseable {
  private final Database database;
  private final List<Field> fields;
  private final SqlType.Struct rowType;
  private final String table = Segment.newName();
  private final DuckDBConnection connection;
  private final DuckDBAppender appender;
  private long count;
  private boolean closed;

  public RowWriter(Database database, List<Field> fields) {
    this.database = database;
    this.fields = List.copyOf(fields);
    this.rowType = new SqlType.Struct(fields);
    database.execute(
        "CREATE TABLE %s(%s)"
            .formatted(table, eachColumn((name, type) -> name + " " + Encoding.vectorType(type))));
    connection = database.borrow();
    try {
      appender = connection.createAppender(table);
    } catch (SQLException e) {
      throw Failures.translate(e);
    }
  }

  /** Adds a row. One that its fields cannot hold is refused whole, and the writer stays usable. */
  public void add(List<?> row) {
    List<?> admitted;
    try {
      admitted = (List<?>) Values.admit(rowType, row);
    } catch (IllegalArgumentException e) {
      throw ApiException.invalid(String.valueOf(e.getMessage()));
    }
    try {
      appender.beginRow();
      for (int i = 0; i < fields.size(); i++) {
        append(fields.get(i).type(), admitted.get(i));
      }
      appender.endRow();
      count++;
    } catch (SQLException e) {
      throw Failures.translate(e);
    }
  }

  private void append(SqlType type, @Nullable Object value) throws SQLException {
    Object stored = value == null ? null : Encoding.encode(type, value);
    if (stored instanceof Long integer) {
      appender.append(integer.longValue());
    } else if (stored instanceof String text) {
      appender.append(text);
    } else if (stored instanceof Double real) {
      appender.append(real.doubleValue());
    } else if (stored instanceof Boolean truth) {
      appender.append(truth.booleanValue());
    } else if (stored instanceof BigDecimal decimal) {
      appender.append(decimal);
    } else {
      appender.appendNull();
    }
  }

  public Rows finish() {
    closeAppender();
    if (fields.stream().noneMatch(field -> Encoding.isNested(field.type()))) {
      return new Rows(database, fields, List.of(database.segment(table, count)));
    }
    try {
      String list = eachColumn((name, type) -> Encoding.fromVector(type, name));
      return database.materialize("SELECT " + list + " FROM " + table, fields, new Cancellation());
    } finally {
      database.drop(table);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closeAppender();
      database.drop(table);
    }
  }

  private void closeAppender() {
    closed = true;
    try (appender) {
      appender.flush();
    } catch (SQLException e) {
      throw Failures.translate(e);
    } finally {
      database.release(connection);
    }
  }

  private String eachColumn(BiFunction<String, SqlType, String> text) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> text.apply("c" + i, fields.get(i).type()))
        .collect(joining(", "));
  }
}
