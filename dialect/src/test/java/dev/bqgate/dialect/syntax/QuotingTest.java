package dev.bqgate.dialect.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bqgate.dialect.syntax.parser.GoogleSql;
import dev.bqgate.dialect.syntax.tree.Expression;
import dev.bqgate.dialect.type.RangeValue;
import dev.bqgate.dialect.type.SqlType;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class QuotingTest {
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings()
        .withChars("'\"`\\\n\r\t\0 ?#-/*{}arbxu0é日\u2028")
        .ofMinLength(1)
        .ofMaxLength(12);
  }

  @Property(seed = "1", tries = 300)
  void aQuotedNameIsOneTokenThatReadsBack(@ForAll("texts") String name) {
    assertThat(GoogleSql.parseExpression(Identifiers.quoteIfNeeded(name)))
        .isEqualTo(new Expression.Path(Position.NONE, List.of(name)));
  }

  @Property(seed = "2", tries = 300)
  void aStringReadsBack(@ForAll("texts") String value) {
    assertThat(GoogleSql.parseExpression(Literals.string(value)))
        .isEqualTo(new Expression.StringLiteral(Position.NONE, value));
  }

  @Property(seed = "3", tries = 300)
  void bytesReadBack(@ForAll byte[] value) {
    assertThat(Literals.parseBytes(Literals.bytes(value))).isEqualTo(value);
  }

  @Test
  void onlyNamesThatNeedBackticksGetThem() {
    assertThat(Identifiers.path(List.of("my-project", "sales", "select", "1st")))
        .isEqualTo("`my-project`.sales.`select`.`1st`");
  }

  @Test
  void everyFormOfStringIsRead() {
    assertThat(Literals.parseString("r'a\\'b\\d'")).isEqualTo("a\\'b\\d");
    assertThat(Literals.parseString("\"\"\"a\"b\r\nc\"\"\"")).isEqualTo("a\"b\nc");
    assertThat(Literals.parseString("'\\x41\\101\\u00e9\\U0001F600\\xe9'")).isEqualTo("AAé😀é");
    assertThat(Literals.parseBytes("B'\\xe9é'")).containsExactly(0xe9, 0xc3, 0xa9);
  }

  @Test
  void aTimestampNamesItsZone() {
    Instant noon = Instant.parse("2024-07-01T12:00:00.000001Z");
    assertThat(Literals.of(new SqlType.Range(SqlType.TIMESTAMP), new RangeValue(noon, null)))
        .isEqualTo("RANGE<TIMESTAMP> '[2024-07-01 12:00:00.000001+00, UNBOUNDED)'");
  }

  @Test
  void aDeclaredTypeReadsBackAndACastTypeDropsItsSizes() {
    String declared =
        "ARRAY<STRUCT<`from` NUMERIC(10, 2) NOT NULL OPTIONS (description = 'it\\'s'), RANGE<DATE>>>";
    SqlType type = GoogleSql.parseType(declared);
    assertThat(TypeNames.declared(type)).isEqualTo(declared);
    assertThat(Literals.of(type, null))
        .isEqualTo("CAST(NULL AS ARRAY<STRUCT<`from` NUMERIC, RANGE<DATE>>>)");
  }
}
