package dev.bqgate.driver.jdbc.statement;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.jdbc.support.JdbcWrapper;
import dev.bqgate.driver.jdbc.support.Misuse;
import dev.bqgate.driver.jdbc.type.JdbcType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/**
 * A prepared statement's parameters. Their number comes from its text, their types from a dry run.
 */
public final class BqgateParameterMetaData extends JdbcWrapper implements ParameterMetaData {
  private final BqgatePreparedStatement statement;

  BqgateParameterMetaData(BqgatePreparedStatement statement) {
    this.statement = statement;
  }

  @Override
  public int getParameterCount() throws SQLException {
    int counted = statement.placeholders.count();
    return counted >= 0 ? counted : statement.describe().parameters().size();
  }

  /** The parameter's type in full, with its elements or fields. */
  public SqlType getBigQueryType(int position) throws SQLException {
    int index = Misuse.index("parameter", position, getParameterCount());
    List<Field> described = statement.describe().parameters();
    SqlType type = Placeholders.typeOf(described, index, statement.placeholders.name(index));
    if (type == null) {
      throw SqlState.WRONG_PARAMETERS.error(
          "A dry run does not tell the type of parameter " + position + ".");
    }
    return type;
  }

  private JdbcType type(int position) throws SQLException {
    return statement.host.mapping().of(getBigQueryType(position));
  }

  @Override
  public int getParameterType(int position) throws SQLException {
    return type(position).code();
  }

  @Override
  public String getParameterTypeName(int position) throws SQLException {
    return type(position).name();
  }

  @Override
  public String getParameterClassName(int position) throws SQLException {
    return type(position).objectClass().getName();
  }

  @Override
  public int getPrecision(int position) throws SQLException {
    return type(position).precision();
  }

  @Override
  public int getScale(int position) throws SQLException {
    return type(position).scale();
  }

  @Override
  public boolean isSigned(int position) throws SQLException {
    return type(position).isNumber();
  }

  @Override
  public int isNullable(int position) {
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int position) {
    return statement.parameterMode(position);
  }
}
