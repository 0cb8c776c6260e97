package dev.bqgate.sandbox.junit;

import dev.bqgate.sandbox.Sandbox;
import dev.bqgate.sandbox.fault.Scenario;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Supplies parameters of two types to tests and their set-up methods. The {@link Sandbox} is shared
 * by the whole test run. A {@link Scenario} belongs to one test and is closed after it.
 *
 * <pre>{@code
 * @ExtendWith(SandboxExtension.class)
 * class ReportTest {
 *   @Test
 *   void survivesAnOutage(Sandbox sandbox, Scenario scenario) {
 *     scenario.once(Call.JOBS_QUERY).fail(503, "backendError");
 *     assertEquals(42, new Report(sandbox.jdbcUrl()).total());
 *   }
 * }
 * }</pre>
 */
public final class SandboxExtension implements ParameterResolver {
  private static final Namespace SHARED = Namespace.create(SandboxExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Sandbox.class || type == Scenario.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Sandbox sandbox =
        context
            .getRoot()
            .getStore(SHARED)
            .computeIfAbsent(Sandbox.class, key -> Sandbox.start(), Sandbox.class);
    if (parameter.getParameter().getType() == Sandbox.class) {
      return sandbox;
    }
    // A store also sees its parent's entries, so the key names the test.
    return context
        .getStore(SHARED)
        .computeIfAbsent(context.getUniqueId(), key -> sandbox.scenario(), Scenario.class);
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }
}
