package dev.bqgate.driver.backend;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import org.jspecify.annotations.Nullable;

/** The SQLStates that bqgate reports. A state decides the class of its exception. */
public enum SqlState {
  NO_RESULT_SET("02000"),
  WRONG_PARAMETERS("07001"),
  INVALID_INDEX("07009"),
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  CONNECTION_FAILURE("08006"),
  /** The reply to a write was lost, and whether it was applied could not be found out. */
  OUTCOME_UNKNOWN("08007"),
  DATA_ERROR("22000"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  CANNOT_CONVERT("22018"),
  INVALID_ARGUMENT("22023"),
  CONSTRAINT_VIOLATION("23000"),
  INVALID_CURSOR("24000"),
  INVALID_TRANSACTION_STATE("25000"),
  INVALID_CREDENTIALS("28000"),
  TRANSACTION_CONFLICT("40001"),
  INVALID_QUERY("42000"),
  ACCESS_DENIED("42501"),
  SYNTAX_ERROR("42601"),
  ALREADY_EXISTS("42S01"),
  NOT_FOUND("42S02"),
  COLUMN_NOT_FOUND("42S22"),
  /** A passing fault or a rate limit: the same call may succeed later. */
  TRY_AGAIN("53000"),
  LIMIT_EXCEEDED("54000"),
  /** An object is not in the state that the statement needs. */
  WRONG_STATE("55000"),
  IN_USE("55006"),
  CANCELLED("57014"),
  IO_ERROR("58030"),
  BAD_CONFIGURATION("F0000"),
  INTERNAL("HY000"),
  /** A JDBC call out of order, such as one on a closed statement. */
  WRONG_CALL("HY010"),
  /** Not 0A000, on which HikariCP throws the connection away. */
  NOT_SUPPORTED("HYC00"),
  TIMEOUT("HYT00");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  public boolean matches(SQLException failure) {
    return code.equals(failure.getSQLState());
  }

  public SQLException error(String message) {
    return error(message, null);
  }

  public SQLException error(String message, @Nullable Throwable cause) {
    return exception(message, code, 0, cause);
  }

  /** The exception for any state, such as one from an attached database or from a gateway. */
  public static SQLException exception(
      String message, String state, int vendorCode, @Nullable Throwable cause) {
    return switch (state) {
      case "08006" -> new SQLTransientConnectionException(message, state, vendorCode, cause);
      case "53000", "55006" -> new SQLTransientException(message, state, vendorCode, cause);
      case "HYC00", "0A000" ->
          new SQLFeatureNotSupportedException(message, state, vendorCode, cause);
      case "HYT00" -> new SQLTimeoutException(message, state, vendorCode, cause);
      default ->
          switch (state.substring(0, Math.min(2, state.length()))) {
            case "08" -> new SQLNonTransientConnectionException(message, state, vendorCode, cause);
            case "22" -> new SQLDataException(message, state, vendorCode, cause);
            case "23" ->
                new SQLIntegrityConstraintViolationException(message, state, vendorCode, cause);
            case "28" ->
                new SQLInvalidAuthorizationSpecException(message, state, vendorCode, cause);
            case "40" -> new SQLTransactionRollbackException(message, state, vendorCode, cause);
            case "42" -> new SQLSyntaxErrorException(message, state, vendorCode, cause);
            default -> new SQLNonTransientException(message, state, vendorCode, cause);
          };
    };
  }
}
