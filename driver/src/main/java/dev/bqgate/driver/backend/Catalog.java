package dev.bqgate.driver.backend;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TableName;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a connection can query, in no particular order. A failure is thrown, never shown as a
 * short list; something that does not exist is just absent.
 */
public interface Catalog {
  List<String> projects() throws SQLException;

  /** A null project, here and below, stands for all of {@link #projects()}. */
  List<Dataset> datasets(@Nullable String project, NamePattern dataset) throws SQLException;

  /** Names and kinds only: cheaper than {@link #tableDetails}. */
  List<Table> tables(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException;

  List<TableDetail> tableDetails(@Nullable String project, NamePattern dataset, NamePattern table)
      throws SQLException;

  List<Routine> routines(@Nullable String project, NamePattern dataset, NamePattern routine)
      throws SQLException;

  record Dataset(String project, String name) {}

  /**
   * A table or a view.
   *
   * @param type as JDBC reports it: TABLE, VIEW, MATERIALIZED VIEW, EXTERNAL, SNAPSHOT, SYSTEM
   *     TABLE
   */
  record Table(TableName name, String type, @Nullable String description) {}

  record TableDetail(
      Table table, List<Field> columns, List<String> primaryKey, List<ForeignKey> foreignKeys) {}

  record ForeignKey(
      @Nullable String name, List<String> columns, TableName target, List<String> targetColumns) {}

  /**
   * A procedure or a function.
   *
   * @param returns a scalar function's type, where it is declared
   * @param columns the result columns of a procedure or a table function, where they are declared
   */
  record Routine(
      String project,
      String dataset,
      String name,
      RoutineKind kind,
      @Nullable String description,
      List<Argument> arguments,
      @Nullable SqlType returns,
      List<Field> columns) {}

  enum RoutineKind {
    PROCEDURE,
    FUNCTION,
    TABLE_FUNCTION
  }

  /**
   * An argument of a routine.
   *
   * @param type null if it takes any type
   */
  record Argument(
      String name, @Nullable SqlType type, ArgumentMode mode, @Nullable String description) {}

  enum ArgumentMode {
    IN,
    OUT,
    INOUT
  }
}
