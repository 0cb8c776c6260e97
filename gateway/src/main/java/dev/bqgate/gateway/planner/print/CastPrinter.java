package dev.bqgate.gateway.planner.print;

import dev.bqgate.dialect.type.TypeKind;
import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;

/** Prints casts: the user's, with their sizes, and those that Calcite adds to coerce operands. */
final class CastPrinter {
  private static final Set<TypeKind> NUMBERS =
      EnumSet.of(TypeKind.INT64, TypeKind.NUMERIC, TypeKind.BIGNUMERIC, TypeKind.FLOAT64);

  private CastPrinter() {}

  static String print(SqlCall call, ExpressionPrinter printer) {
    SqlNode source = call.operand(0);
    if (!(call.operand(1) instanceof SqlDataTypeSpec type) || call.operandCount() > 2) {
      throw new Untranslatable("a cast to an interval or with a FORMAT", call);
    }
    Target target = printer.target();
    String value = printer.operand(source);
    TypeKind to = printer.kindOf(call);
    boolean added = type.getParserPosition().getLineNum() == 0;
    if (to == null && added) {
      return value;
    }
    if (to == null) {
      throw new Untranslatable("a cast to " + type.getTypeName(), call);
    }
    if (source instanceof SqlDynamicParam && added) {
      return target.parameter(value, to);
    }
    TypeKind from =
        source instanceof SqlDynamicParam || SqlUtil.isNullLiteral(source, false)
            ? null
            : printer.kindOf(source);
    if (added) {
      // The sizes that Calcite infers are not the database's, and every database widens numbers.
      return from == to || (NUMBERS.contains(from) && NUMBERS.contains(to))
          ? value
          : target.cast(value, from, to);
    }
    int size =
        type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic ? basic.getPrecision() : -1;
    if (size < 0) {
      boolean plainDecimal =
          type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec && to == TypeKind.BIGNUMERIC;
      return target.cast(
          value, from, plainDecimal && from != TypeKind.BIGNUMERIC ? TypeKind.NUMERIC : to);
    }
    String converted = target.cast(value, from, to);
    return switch (to) {
      case NUMERIC, BIGNUMERIC ->
          target.decimal(value, from, size, printer.typeOf(call).getScale());
      case STRING, BYTES -> "SUBSTR(%s, 1, %d)".formatted(converted, size);
      case TIME, DATETIME, TIMESTAMP ->
          switch (size) {
            case 0 -> target.truncate(converted, to, Unit.SECOND);
            case 3 -> target.truncate(converted, to, Unit.MILLISECOND);
            case 1, 2, 4, 5 ->
                throw new Untranslatable("a cast to " + size + " fraction digits", call);
            default -> converted;
          };
      default -> converted;
    };
  }
}
