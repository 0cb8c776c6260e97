package dev.bqgate.driver.jdbc.type;

import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.driver.backend.SqlState;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the type names that callers hand to JDBC. */
public final class TypeParser {
  private TypeParser() {}

  /** Reads a GoogleSQL type, or the name of a JDBC type such as VARCHAR. */
  public static SqlType parse(String name) throws SQLException {
    try {
      SqlType plain = plain(name.strip());
      return plain != null ? plain : GoogleSql.parseType(name);
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'"
              + name
              + "' is not a full BigQuery type, such as INT64 or STRUCT<id INT64, name STRING>.",
          e);
    }
  }

  /** Most names are one word, and need no parser to be loaded. */
  private static @Nullable SqlType plain(String name) {
    Optional<TypeKind> kind = TypeKind.named(name);
    if (kind.isPresent()) {
      return SqlType.Scalar.of(kind.get());
    }
    for (JDBCType standard : JDBCType.values()) {
      if (standard.name().equalsIgnoreCase(name)) {
        return TypeMapping.typeFor(standard.getVendorTypeNumber());
      }
    }
    return null;
  }
}
