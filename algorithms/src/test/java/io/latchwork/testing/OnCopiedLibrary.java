package io.latchwork.testing;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs each test, plain or parameterized, against the copy of the library that a {@link CopyingLoader} makes. The test runs
 * on a new instance of a copy of its class, so it gets what it needs, such as a {@code @TempDir}, through its parameters.
 * Their types must be ones that the loader does not copy.
 */
abstract class OnCopiedLibrary implements InvocationInterceptor {
    private final CopyingLoader loader;

    OnCopiedLibrary(CopyingLoader loader) {
        this.loader = loader;
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        original.skip();
        Class<?> copy = loader.loadClass(call.getTargetClass().getName());
        Method test = call.getExecutable();
        ReflectionSupport.invokeMethod(
                copy.getDeclaredMethod(test.getName(), test.getParameterTypes()),
                ReflectionSupport.newInstance(copy),
                call.getArguments().toArray());
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(original, call, context);
    }
}
