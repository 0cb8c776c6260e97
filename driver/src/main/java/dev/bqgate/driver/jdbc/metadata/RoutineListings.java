package dev.bqgate.driver.jdbc.metadata;

import static java.sql.DatabaseMetaData.functionColumnIn;
import static java.sql.DatabaseMetaData.functionColumnResult;
import static java.sql.DatabaseMetaData.functionNoTable;
import static java.sql.DatabaseMetaData.functionReturn;
import static java.sql.DatabaseMetaData.functionReturnsTable;
import static java.sql.DatabaseMetaData.procedureColumnIn;
import static java.sql.DatabaseMetaData.procedureColumnInOut;
import static java.sql.DatabaseMetaData.procedureColumnOut;
import static java.sql.DatabaseMetaData.procedureColumnResult;
import static java.sql.DatabaseMetaData.procedureNoResult;
import static java.util.Comparator.comparing;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.Catalog;
import dev.bqgate.driver.backend.Catalog.Routine;
import dev.bqgate.driver.backend.Catalog.RoutineKind;
import dev.bqgate.driver.backend.NamePattern;
import dev.bqgate.driver.jdbc.type.JdbcType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import java.sql.ResultSet;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that describe procedures, functions and their arguments. */
final class RoutineListings {
  private static final JdbcType ANY_TYPE =
      new JdbcType(Types.OTHER, "ANY TYPE", Object.class, 0, 0, 0);
  private static final String PROCEDURES =
      """
      PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS
      PROCEDURE_TYPE:short SPECIFIC_NAME
      """;
  private static final String FUNCTIONS =
      "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:short SPECIFIC_NAME";
  private static final String PROCEDURE_COLUMNS =
      """
      PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:short DATA_TYPE:int
      TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short NULLABLE:short REMARKS COLUMN_DEF
      SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE
      SPECIFIC_NAME
      """;
  private static final String FUNCTION_COLUMNS =
      """
      FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE:short DATA_TYPE:int
      TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short NULLABLE:short REMARKS
      CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SPECIFIC_NAME
      """;

  /** A return value, an argument or a result column. The role is JDBC's COLUMN_TYPE. */
  private record Part(
      String name, int role, int position, @Nullable SqlType type, @Nullable String description) {}

  private final List<Routine> routines;

  RoutineListings(List<Routine> routines) {
    this.routines =
        routines.stream()
            .sorted(
                comparing(Routine::project)
                    .thenComparing(Routine::dataset)
                    .thenComparing(Routine::name))
            .toList();
  }

  ResultSet procedures() {
    Listing listing = new Listing(PROCEDURES);
    for (Routine routine : select(true)) {
      row(listing, routine)
          .set("REMARKS", routine.description())
          .set("PROCEDURE_TYPE", procedureNoResult);
    }
    return listing.sortedBy();
  }

  ResultSet functions() {
    Listing listing = new Listing(FUNCTIONS);
    for (Routine routine : select(false)) {
      boolean givesTable = routine.kind() == RoutineKind.TABLE_FUNCTION;
      row(listing, routine)
          .set("REMARKS", routine.description())
          .set("FUNCTION_TYPE", givesTable ? functionReturnsTable : functionNoTable);
    }
    return listing.sortedBy();
  }

  ResultSet procedureColumns(NamePattern wanted, TypeMapping mapping) {
    return columns(new Listing(PROCEDURE_COLUMNS), select(true), wanted, mapping);
  }

  ResultSet functionColumns(NamePattern wanted, TypeMapping mapping) {
    return columns(new Listing(FUNCTION_COLUMNS), select(false), wanted, mapping);
  }

  private List<Routine> select(boolean procedures) {
    return routines.stream().filter(routine -> isProcedure(routine) == procedures).toList();
  }

  private static ResultSet columns(
      Listing listing, List<Routine> routines, NamePattern wanted, TypeMapping mapping) {
    for (Routine routine : routines) {
      for (Part part : parts(routine)) {
        if (wanted.matchesIgnoringCase(part.name())) {
          JdbcType type = part.type() == null ? ANY_TYPE : mapping.of(part.type());
          row(listing, routine)
              .set("COLUMN_NAME", part.name())
              .set("COLUMN_TYPE", part.role())
              .set("PRECISION", type.precision())
              .set("LENGTH", type.displaySize())
              .set("SCALE", TypeListings.scale(type))
              .set("RADIX", TypeListings.radix(type))
              .set("REMARKS", part.description())
              .set("ORDINAL_POSITION", part.position());
          TypeListings.describe(listing, type, false);
        }
      }
    }
    return listing.sortedBy();
  }

  private static List<Part> parts(Routine routine) {
    List<Part> parts = new ArrayList<>();
    if (routine.returns() != null) {
      parts.add(new Part("", functionReturn, 0, routine.returns(), null));
    }
    int position = 0;
    for (Catalog.Argument argument : routine.arguments()) {
      int role =
          switch (argument.mode()) {
            case IN -> isProcedure(routine) ? procedureColumnIn : functionColumnIn;
            case OUT -> procedureColumnOut;
            case INOUT -> procedureColumnInOut;
          };
      parts.add(
          new Part(argument.name(), role, ++position, argument.type(), argument.description()));
    }
    position = 0;
    for (Field column : routine.columns()) {
      int role = isProcedure(routine) ? procedureColumnResult : functionColumnResult;
      parts.add(new Part(column.name(), role, ++position, column.type(), column.description()));
    }
    return parts;
  }

  private static Listing row(Listing listing, Routine routine) {
    return listing
        .row(routine.project(), routine.dataset(), routine.name())
        .set("SPECIFIC_NAME", routine.name());
  }

  private static boolean isProcedure(Routine routine) {
    return routine.kind() == RoutineKind.PROCEDURE;
  }
}
