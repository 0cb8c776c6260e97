package dev.bqgate.sandbox.engine.store;

import static java.util.stream.Collectors.joining;

import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.fault.ApiException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Lets DuckDB call Java code, a vector at a time. */
public final class JavaFunctions {
  private final Database database;
  private final Map<Code, String> names = new ConcurrentHashMap<>();
  private final AtomicLong registered = new AtomicLong();

  /** A function of fixed types. It is registered once for all equal instances. */
  public interface Code {
    List<SqlType> parameters();

    SqlType result();

    /** Whether DuckDB must not call it while planning, even on constants. */
    default boolean deferred() {
      return false;
    }

    /** May throw {@link ApiException}, which fails the query. */
    @Nullable Object apply(@Nullable Object[] arguments);
  }

  public JavaFunctions(Database database) {
    this.database = database;
  }

  /** The SQL that calls the code on the arguments' SQL. */
  public String call(Code code, List<String> arguments) {
    String list =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> Encoding.toVector(code.parameters().get(i), arguments.get(i)))
            .collect(joining(", "));
    return Encoding.fromVector(
        code.result(), names.computeIfAbsent(code, this::register) + "(" + list + ")");
  }

  private synchronized String register(Code code) {
    String name = "java_" + registered.incrementAndGet();
    return database.with(
        connection -> {
          try (DuckDBScalarFunctionBuilder function =
              DuckDBFunctions.scalarFunction().withName(name)) {
            for (SqlType parameter : code.parameters()) {
              try (DuckDBLogicalType type = logicalType(parameter)) {
                function.withParameter(type);
              }
            }
            try (DuckDBLogicalType type = logicalType(code.result())) {
              function.withReturnType(type);
            }
            if (code.deferred()) {
              function.withVolatile();
            }
            function
                .withVectorizedFunction((input, output) -> run(code, input, output))
                .register(connection);
            return name;
          }
        });
  }

  private static DuckDBLogicalType logicalType(SqlType type) throws SQLException {
    return type.kind() == TypeKind.NUMERIC
        ? DuckDBLogicalType.decimal(38, 9)
        : DuckDBLogicalType.of(DuckDBColumnType.valueOf(Encoding.vectorType(type)));
  }

  private static void run(Code code, DuckDBDataChunkReader input, DuckDBWritableVector output) {
    List<SqlType> types = code.parameters();
    DuckDBReadableVector[] vectors = new DuckDBReadableVector[types.size()];
    Arrays.setAll(vectors, input::vector);
    @Nullable Object[] arguments = new Object[vectors.length];
    int count = (int) input.rowCount();
    @Nullable String[] texts =
        Encoding.vectorType(code.result()).equals("VARCHAR") ? new String[count] : null;
    try {
      for (int row = 0; row < count; row++) {
        for (int i = 0; i < vectors.length; i++) {
          arguments[i] = Encoding.read(types.get(i), vectors[i], row);
        }
        Object result = code.apply(arguments);
        Object stored = result == null ? null : Encoding.encode(code.result(), result);
        if (texts != null) {
          texts[row] = (String) stored;
        } else {
          write(output, row, stored);
        }
      }
    } catch (RuntimeException e) {
      throw Failures.carried(ApiException.from(e));
    }
    if (texts != null) {
      output.setStrings(0, texts);
    }
  }

  private static void write(DuckDBWritableVector output, int row, @Nullable Object stored) {
    if (stored instanceof Long integer) {
      output.setLong(row, integer);
    } else if (stored instanceof Double real) {
      output.setDouble(row, real);
    } else if (stored instanceof Boolean truth) {
      output.setBoolean(row, truth);
    } else if (stored instanceof BigDecimal decimal) {
      output.setBigDecimal(row, decimal);
    } else {
      output.setNull(row);
    }
  }
}
