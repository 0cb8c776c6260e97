package dev.bqgate.sandbox.engine.function;

import static dev.bqgate.sandbox.engine.store.Failures.invalidQuery;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import dev.bqgate.dialect.type.SqlType;
import dev.bqgate.dialect.type.TypeKind;
import dev.bqgate.sandbox.engine.store.JavaFunctions;
import dev.bqgate.sandbox.engine.store.Values;
import dev.bqgate.sandbox.fault.ApiException;
import java.time.DateTimeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Body} at fixed types.
 *
 * @param strict whether a NULL argument gives NULL without calling the body
 * @param safe whether an error gives NULL
 */
record JavaCall(
    Body body,
    List<SqlType> parameters,
    SqlType result,
    boolean strict,
    boolean safe,
    boolean deferred)
    implements JavaFunctions.Code {
  @Override
  public @Nullable Object apply(@Nullable Object[] arguments) {
    for (Object argument : arguments) {
      if (argument == null && strict) {
        return null;
      }
    }
    try {
      Object value = body.apply(new Arguments(parameters, result, arguments));
      if (value instanceof String text && result.kind() == TypeKind.BYTES) {
        return Values.fit(result, text.getBytes(ISO_8859_1));
      }
      return value == null ? null : Values.fit(result, value);
    } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
      return fail(
          invalidQuery(String.valueOf(e.getMessage()).replace("long overflow", "int64 overflow")));
    } catch (ApiException e) {
      return fail(e);
    }
  }

  private @Nullable Object fail(ApiException failure) {
    if (safe && failure.status() == 400) {
      return null;
    }
    throw failure;
  }

  /** The call as an expression, already computed if its arguments are constants. */
  Typed on(JavaFunctions functions, List<Typed> arguments) {
    if (arguments.stream().allMatch(Typed::isConstant)) {
      try {
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
          values[i] = arguments.get(i).value();
        }
        return Typed.constant(result, apply(values));
      } catch (ApiException e) {
        // An error in a branch that is never taken is no error, so it must wait until run time.
        if (e.status() != 400) {
          throw e;
        }
        return call(
            new JavaCall(body, parameters, result, strict, safe, true), functions, arguments);
      }
    }
    return call(this, functions, arguments);
  }

  private static Typed call(JavaCall code, JavaFunctions functions, List<Typed> arguments) {
    return Typed.of(
        functions.call(code, Lists.transform(arguments, Typed::sql)), code.result.unsized());
  }
}
