package io.cubeline.cli.cluster;

import io.cubeline.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a {@link TestSandbox} as a parameter. It is the sandbox that CUBELINE_SANDBOX names,
 * or else one in a temporary folder, which all the tests of a JVM share.
 */
public final class SandboxExtension implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestSandbox.class;
  }

  @Override
  public TestSandbox resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(TestSandbox.class, key -> open(), TestSandbox.class);
  }

  private static TestSandbox open() {
    try {
      return System.getenv().getOrDefault(Sandbox.VARIABLE, "").isEmpty()
          ? TestSandbox.temporary()
          : TestSandbox.borrowed(Sandbox.of(System.getenv()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
