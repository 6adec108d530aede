package io.latchwork.testing;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs each test of a class against a copy of the library in which a {@link Fault} can strike. The test runs on a new
 * instance of a copy of its class, so it gets what it needs, such as a {@code @TempDir}, through its parameters. Their
 * types must come from the JDK or from this package.
 */
public final class Rewritten implements InvocationInterceptor {
    private static final ClassLoader LOADER = new FaultLoader();

    @Override
    public void interceptTestMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        original.skip();
        Class<?> copy = LOADER.loadClass(call.getTargetClass().getName());
        Constructor<?> constructor = copy.getDeclaredConstructor();
        constructor.setAccessible(true);
        Method test = call.getExecutable();
        ReflectionSupport.invokeMethod(
                copy.getDeclaredMethod(test.getName(), test.getParameterTypes()),
                constructor.newInstance(),
                call.getArguments().toArray());
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(original, call, context);
    }
}
