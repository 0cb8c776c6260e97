package dev.bqgate.gateway.planner.analysis;

import static java.util.Objects.requireNonNull;

import dev.bqgate.dialect.type.SqlType;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, taught the date arithmetic that tools expect. It rewrites no call. */
final class Validator extends SqlValidatorImpl {
  private static final SqlOperatorTable OPERATORS =
      SqlOperatorTables.chain(
          SqlStdOperatorTable.instance(),
          SqlOperatorTables.of(
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.CHR,
              SqlLibraryOperators.CONCAT_FUNCTION,
              SqlLibraryOperators.GREATEST,
              SqlLibraryOperators.IFNULL,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.LEAST,
              SqlLibraryOperators.LEFT,
              SqlLibraryOperators.LENGTH,
              SqlLibraryOperators.LPAD,
              SqlLibraryOperators.LTRIM,
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.NVL,
              SqlLibraryOperators.REPEAT,
              SqlLibraryOperators.RIGHT,
              SqlLibraryOperators.RPAD,
              SqlLibraryOperators.RTRIM,
              SqlLibraryOperators.STRPOS,
              SqlLibraryOperators.SUBSTR_POSTGRESQL,
              SqlBasicFunction.create("NOW", ReturnTypes.TIMESTAMP_LTZ, OperandTypes.NILADIC)));

  Validator(SqlValidatorCatalogReader catalog, Semantics semantics) {
    super(
        OPERATORS,
        catalog,
        Types.FACTORY,
        Config.DEFAULT
            .withConformance(Grammar.CONFORMANCE)
            .withIdentifierExpansion(true)
            .withCallRewrite(false)
            .withDefaultNullCollation(
                semantics == Semantics.STANDARD ? NullCollation.HIGH : NullCollation.LOW)
            .withTypeCoercionFactory(Coercion::new));
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (node instanceof SqlCall call && getValidatedNodeTypeIfKnown(node) == null) {
      SqlType type = ownType(scope, call);
      if (type != null) {
        setValidatedNodeType(node, Types.of(type));
      }
    }
    return super.deriveType(scope, node);
  }

  private @Nullable SqlType ownType(SqlValidatorScope scope, SqlCall call) {
    if (call.getKind() == SqlKind.PLUS || call.getKind() == SqlKind.MINUS) {
      return dateArithmetic(
          call.getKind(), deriveType(scope, call.operand(0)), deriveType(scope, call.operand(1)));
    }
    if (call.getKind() == SqlKind.EXTRACT
        && call.operand(0) instanceof SqlIntervalQualifier field) {
      deriveType(scope, call.operand(1));
      return List.of("SECOND", "EPOCH").contains(field.timeUnitRange.name())
              && field.timeFrameName == null
          ? SqlType.NUMERIC
          : null;
    }
    if (call.getOperator().isName("DATE", false) && call.operandCount() == 1) {
      deriveType(scope, call.operand(0));
      return SqlType.DATE;
    }
    if (call.isA(Types.CHOOSING)) {
      RelDataType time =
          Types.widestTime(
              call.getOperandList().stream().map(each -> deriveType(scope, each)).toList());
      return time == null ? null : SqlType.Scalar.of(requireNonNull(Types.kindOf(time)));
    }
    return call.getOperator().equals(SqlStdOperatorTable.CURRENT_TIMESTAMP)
        ? SqlType.TIMESTAMP
        : null;
  }

  private static @Nullable SqlType dateArithmetic(
      SqlKind operation, RelDataType left, RelDataType right) {
    if (operation == SqlKind.PLUS && SqlTypeUtil.isDate(right) && !SqlTypeUtil.isDate(left)) {
      return dateArithmetic(operation, right, left);
    }
    if (!SqlTypeUtil.isDate(left)) {
      return null;
    }
    if (SqlTypeUtil.isDate(right)) {
      return operation == SqlKind.MINUS ? SqlType.INT64 : null;
    }
    SqlIntervalQualifier interval = right.getIntervalQualifier();
    if (interval != null
        && !interval.isYearMonth()
        && right.getSqlTypeName() != SqlTypeName.INTERVAL_DAY) {
      return SqlType.DATETIME;
    }
    return interval != null || SqlTypeUtil.isIntType(right) ? SqlType.DATE : null;
  }

  private static final class Coercion extends TypeCoercionImpl {
    Coercion(RelDataTypeFactory factory, SqlValidator validator) {
      super(factory, validator);
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
        @Nullable RelDataType left, @Nullable RelDataType right) {
      RelDataType time =
          left == null || right == null ? null : Types.widestTime(List.of(left, right));
      return time != null ? time : super.commonTypeForBinaryComparison(left, right);
    }
  }
}
