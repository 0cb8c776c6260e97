package dev.bqgate.gateway.planner.analysis;

import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.config.Lex;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;

/** The two ways in which the planner's SQL can be spelled. */
public enum Syntax {
  /** Names in double quotes, and no escapes in strings. */
  ANSI(Lex.ORACLE),
  /** Names in backticks, and backslash escapes: the default dialect, on attached tables. */
  GOOGLE_SQL(Lex.BIG_QUERY);

  private final Lex lex;

  Syntax(Lex lex) {
    this.lex = lex;
  }

  // Babel takes words such as local, year and value as names.
  SqlNode parse(String sql) throws SqlParseException {
    SqlParser.Config config =
        SqlParser.config()
            .withParserFactory(SqlBabelParserImpl.FACTORY)
            .withLex(lex)
            .withUnquotedCasing(Casing.UNCHANGED)
            .withIdentifierMaxLength(1024)
            .withConformance(conformance());
    return SqlParser.create(sql, config).parseStmt();
  }

  SqlConformance conformance() {
    return new SqlDelegatingConformance(SqlConformanceEnum.BABEL) {
      @Override
      public boolean splitQuotedTableName() {
        return Syntax.this == GOOGLE_SQL;
      }

      @Override
      public boolean isNonStrictGroupBy() {
        return false;
      }

      @Override
      public boolean isInsertSubsetColumnsAllowed() {
        return false;
      }
    };
  }
}
