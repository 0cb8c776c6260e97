package dev.bqgate.driver.jdbc.metadata;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.jdbc.type.JdbcType;
import dev.bqgate.driver.jdbc.type.TypeMapping;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes types: in {@code getTypeInfo}, and in the rows of columns and arguments. */
final class TypeListings {
  private static final String TYPE_INFO =
      """
      TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS
      NULLABLE:short CASE_SENSITIVE:boolean SEARCHABLE:short UNSIGNED_ATTRIBUTE:boolean
      FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:short
      MAXIMUM_SCALE:short SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int
      """;

  private TypeListings() {}

  static ResultSet typeInfo(TypeMapping mapping) {
    // Tools take the first row of a JDBC type as the one to create columns with.
    List<TypeKind> kinds = new ArrayList<>(List.of(TypeKind.values()));
    Collections.swap(kinds, kinds.indexOf(TypeKind.DATETIME), kinds.indexOf(TypeKind.TIMESTAMP));
    Listing listing = new Listing(TYPE_INFO);
    for (TypeKind kind : kinds) {
      JdbcType type = mapping.of(example(kind));
      if (!type.name().equals(kind.name())) {
        continue;
      }
      String prefix = literalPrefix(kind);
      listing
          .row(type.name(), type.code(), type.precision(), prefix, prefix == null ? null : "'")
          .set("CREATE_PARAMS", createParameters(kind))
          .set("NULLABLE", DatabaseMetaData.typeNullable)
          .set("CASE_SENSITIVE", kind == TypeKind.STRING)
          .set("SEARCHABLE", searchable(kind))
          .set("UNSIGNED_ATTRIBUTE", false)
          .set("FIXED_PREC_SCALE", false)
          .set("AUTO_INCREMENT", false)
          .set("MINIMUM_SCALE", 0)
          .set("MAXIMUM_SCALE", type.scale())
          .set("NUM_PREC_RADIX", radix(type));
    }
    return listing.sortedBy("DATA_TYPE");
  }

  /** Sets the cells that the rows of a table's columns and of a routine's arguments share. */
  static void describe(Listing listing, JdbcType type, boolean required) {
    boolean hasLength = type.code() == Types.VARCHAR || type.code() == Types.VARBINARY;
    listing
        .set("DATA_TYPE", type.code())
        .set("TYPE_NAME", type.name())
        .set(
            "NULLABLE", required ? DatabaseMetaData.columnNoNulls : DatabaseMetaData.columnNullable)
        .set("IS_NULLABLE", required ? "NO" : "YES")
        .set("CHAR_OCTET_LENGTH", hasLength ? type.precision() : null);
  }

  static @Nullable Integer scale(JdbcType type) {
    return type.scale() > 0 || type.code() == Types.NUMERIC || type.code() == Types.BIGINT
        ? type.scale()
        : null;
  }

  static @Nullable Integer radix(JdbcType type) {
    return type.isNumber() ? 10 : null;
  }

  private static SqlType example(TypeKind kind) {
    return switch (kind) {
      case ARRAY -> new SqlType.Array(SqlType.STRING);
      case STRUCT -> new SqlType.Struct(List.of());
      case RANGE -> new SqlType.Range(SqlType.DATE);
      default -> SqlType.Scalar.of(kind);
    };
  }

  private static @Nullable String literalPrefix(TypeKind kind) {
    return switch (kind) {
      case STRING -> "'";
      case BYTES -> "b'";
      case NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, TIMESTAMP, JSON -> kind + " '";
      default -> null;
    };
  }

  private static @Nullable String createParameters(TypeKind kind) {
    return switch (kind) {
      case STRING, BYTES -> "length";
      case NUMERIC, BIGNUMERIC -> "precision,scale";
      default -> null;
    };
  }

  private static int searchable(TypeKind kind) {
    if (kind == TypeKind.STRING || kind == TypeKind.BYTES) {
      return DatabaseMetaData.typeSearchable;
    }
    return kind.isOrderable() ? DatabaseMetaData.typePredBasic : DatabaseMetaData.typePredNone;
  }
}
