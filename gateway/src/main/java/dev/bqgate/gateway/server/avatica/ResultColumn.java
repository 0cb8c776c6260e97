package dev.bqgate.gateway.server.avatica;

import dev.bqgate.dialect.type.Micros;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.jspecify.annotations.Nullable;

/** A column as Avatica describes it, and how its cells become the values that Avatica sends. */
record ResultColumn(ColumnMetaData description, CellReader reader) {
  private static final int MILLISECOND_DIGITS = 3;

  /** Reads this column of the current row. */
  interface CellReader {
    @Nullable Object read(ResultSet row) throws SQLException;
  }

  private interface Conversion<T> {
    Object apply(T value) throws SQLException;
  }

  private record Form(int type, Rep rep, Class<?> javaClass, CellReader reader) {}

  static List<ResultColumn> of(ResultSetMetaData columns, Timestamps timestamps)
      throws SQLException {
    List<ResultColumn> all = new ArrayList<>();
    for (int index = 1; index <= columns.getColumnCount(); index++) {
      Form form = form(columns, index, timestamps);
      all.add(new ResultColumn(describe(columns, index, form), form.reader()));
    }
    return all;
  }

  /** The JDBC type under which a client gets values of this one. */
  static int typeSent(int type, Timestamps timestamps) {
    return switch (type) {
      case Types.TIME, Types.TIMESTAMP -> timestamps == Timestamps.TEXT ? Types.VARCHAR : type;
      case Types.ARRAY, Types.STRUCT, Types.OTHER, Types.NULL -> Types.VARCHAR;
      default -> type;
    };
  }

  private static Form form(ResultSetMetaData columns, int i, Timestamps timestamps)
      throws SQLException {
    int type = typeSent(columns.getColumnType(i), timestamps);
    String name = columns.getColumnLabel(i);
    return switch (type) {
      case Types.BIGINT -> new Form(type, Rep.LONG, Long.class, row -> row.getObject(i));
      case Types.INTEGER, Types.SMALLINT ->
          new Form(type, Rep.INTEGER, Integer.class, row -> row.getObject(i, Integer.class));
      case Types.DOUBLE -> new Form(type, Rep.DOUBLE, Double.class, row -> row.getObject(i));
      case Types.BOOLEAN -> new Form(type, Rep.BOOLEAN, Boolean.class, row -> row.getObject(i));
      case Types.NUMERIC ->
          new Form(type, Rep.NUMBER, BigDecimal.class, cell(i, String.class, BigDecimal::new));
      case Types.VARBINARY -> new Form(type, Rep.BYTE_STRING, byte[].class, row -> row.getBytes(i));
      case Types.DATE ->
          new Form(
              type, Rep.INTEGER, Date.class, cell(i, LocalDate.class, d -> (int) d.toEpochDay()));
      case Types.TIME ->
          new Form(
              type,
              Rep.INTEGER,
              Time.class,
              cell(i, LocalTime.class, time -> (int) timestamps.millis(Micros.of(time), name)));
      case Types.TIMESTAMP ->
          new Form(
              type,
              Rep.LONG,
              Timestamp.class,
              cell(i, LocalDateTime.class, time -> timestamps.millis(Micros.of(time), name)));
      default -> new Form(Types.VARCHAR, Rep.STRING, String.class, row -> row.getString(i));
    };
  }

  private static <T> CellReader cell(int index, Class<T> javaClass, Conversion<T> conversion) {
    return row -> {
      T value = row.getObject(index, javaClass);
      return value == null ? null : conversion.apply(value);
    };
  }

  private static ColumnMetaData describe(ResultSetMetaData columns, int index, Form form)
      throws SQLException {
    // The client prints as many digits of a second as the precision says.
    boolean time = form.type() == Types.TIME || form.type() == Types.TIMESTAMP;
    return new ColumnMetaData(
        index - 1,
        false,
        columns.isCaseSensitive(index),
        columns.isSearchable(index),
        false,
        columns.isNullable(index),
        columns.isSigned(index),
        columns.getColumnDisplaySize(index),
        columns.getColumnLabel(index),
        columns.getColumnName(index),
        Objects.toString(columns.getSchemaName(index), ""),
        time ? MILLISECOND_DIGITS : columns.getPrecision(index),
        time ? MILLISECOND_DIGITS : columns.getScale(index),
        Objects.toString(columns.getTableName(index), ""),
        Objects.toString(columns.getCatalogName(index), ""),
        ColumnMetaData.scalar(form.type(), columns.getColumnTypeName(index), form.rep()),
        true,
        false,
        false,
        form.javaClass().getName());
  }
}
