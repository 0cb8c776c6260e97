package dev.bqgate.gateway.procedure;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.Field;
import dev.bqgate.driver.backend.SqlState;
import dev.bqgate.driver.batch.BatchStream;
import dev.bqgate.gateway.access.Role;
import dev.bqgate.gateway.config.Config;
import dev.bqgate.gateway.state.Run;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a procedure, behind its checks, its metadata, its help and its manual
 * page.
 *
 * <pre>{@code
 * Procedure.named("estimate", Role.READER, "Gives the bytes that a query would read.")
 *     .taking(QUERY)
 *     .returning(Field.of("bytes", SqlType.INT64))
 *     .givingRow(call -> List.of(estimate(call.get(QUERY))));
 * }</pre>
 *
 * @param arguments in the order in which they may be given without names
 * @param columns empty if they depend on the arguments
 * @param isRun whether each call is recorded in {@code bqgate.runs}
 */
public record Procedure(
    String name,
    Role leastRole,
    String summary,
    List<Argument<?>> arguments,
    Check check,
    List<Field> columns,
    Optional<String> example,
    boolean isRun,
    Body body) {

  /** Refuses arguments that contradict each other. It reads and changes nothing else. */
  @FunctionalInterface
  public interface Check {
    void accept(Arguments arguments) throws SQLException;
  }

  @FunctionalInterface
  public interface Body {
    BatchStream call(Call call) throws SQLException;
  }

  /** Gives rows of the declared columns. */
  @FunctionalInterface
  public interface RowsBody {
    List<? extends List<? extends @Nullable Object>> call(Call call) throws SQLException;
  }

  /** Gives one row of the declared columns. */
  @FunctionalInterface
  public interface RowBody {
    List<? extends @Nullable Object> call(Call call) throws SQLException;
  }

  /** Moves data, counts on the run, and gives the values of the declared columns. */
  @FunctionalInterface
  public interface RunBody {
    List<? extends @Nullable Object> call(Call call, Run run) throws SQLException;
  }

  public static Builder named(String name, Role leastRole, String summary) {
    return new Builder(name, leastRole, summary);
  }

  public String qualifiedName() {
    return Config.SYSTEM + "." + name;
  }

  Argument<?> argument(String argumentName) throws SQLException {
    for (Argument<?> argument : arguments) {
      if (argument.name().equalsIgnoreCase(argumentName)) {
        return argument;
      }
    }
    throw SqlState.SYNTAX_ERROR.error(
        "%s has no argument %s. It takes %s."
            .formatted(
                qualifiedName(),
                argumentName,
                arguments.isEmpty()
                    ? "none"
                    : arguments.stream().map(Argument::name).collect(joining(", "))));
  }

  /** Collects a declaration. The body comes last. */
  public static final class Builder {
    private final String name;
    private final Role leastRole;
    private final String summary;
    private final List<Argument<?>> arguments = new ArrayList<>();
    private Check check = unused -> {};
    private List<Field> columns = List.of();
    private Optional<String> example = Optional.empty();

    private Builder(String name, Role leastRole, String summary) {
      this.name = name;
      this.leastRole = leastRole;
      this.summary = summary;
    }

    public Builder taking(Argument<?>... more) {
      return taking(List.of(more));
    }

    public Builder taking(List<? extends Argument<?>> more) {
      arguments.addAll(more);
      return this;
    }

    public Builder checking(Check together) {
      check = together;
      return this;
    }

    public Builder returning(Field... fields) {
      columns = List.of(fields);
      return this;
    }

    /** The text between the parentheses of a typical call. A test checks that it is valid. */
    public Builder example(String argumentList) {
      example = Optional.of("CALL " + Config.SYSTEM + "." + name + "(" + argumentList + ")");
      return this;
    }

    public Procedure givingRow(RowBody body) {
      return givingRows(call -> List.of(body.call(call)));
    }

    public Procedure givingRows(RowsBody body) {
      List<Field> fields = columns;
      return streaming(call -> BatchStream.ofRows(fields, body.call(call)));
    }

    public Procedure streaming(Body body) {
      return build(columns, false, body);
    }

    /**
     * Makes each call a run. Its row has the run's id, status and counts, then the declared
     * columns, then its notes. A failure is recorded and thrown.
     */
    public Procedure running(RunBody body) {
      RecordedBody recorded = new RecordedBody(columns, body);
      return build(recorded.columns(), true, recorded);
    }

    private Procedure build(List<Field> fields, boolean isRun, Body body) {
      return new Procedure(
          name, leastRole, summary, List.copyOf(arguments), check, fields, example, isRun, body);
    }
  }
}
