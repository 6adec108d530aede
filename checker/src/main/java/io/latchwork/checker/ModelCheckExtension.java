package io.latchwork.checker;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.HierarchyTraversalMode.BOTTOM_UP;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Has the checker run a {@link ModelCheck} method and those around it, in JUnit's place. */
final class ModelCheckExtension implements InvocationInterceptor {
    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
        Checker checker = new Checker(planOf(context));
        context.getConfigurationParameter("latchwork.saveIn").map(Path::of).ifPresent(checker::saveIn);
        configure(
                checker,
                findAnnotation(method.getExecutable(), ModelCheck.class).orElseThrow());
        context.publishReportEntry("verdict", checker.verify().toString());
    }

    private static void configure(Checker checker, ModelCheck options) {
        checker.budget(Duration.ofSeconds(options.budgetSeconds()));
        List.of(options.allowRaces()).forEach(checker::allowRace);
        if (options.preemptions() != -1) {
            checker.preemptions(options.preemptions());
        }
        if (options.tolerateRaces()) {
            checker.tolerateRaces();
        }
        if (options.lateTimeouts()) {
            checker.lateTimeouts();
        }
        if (options.sample() != 0) {
            checker.sample(options.sample(), options.seed());
        }
        if (options.unfold()) {
            checker.unfold();
        }
    }

    private static Plan planOf(ExtensionContext context) {
        Class<?> test = context.getRequiredTestClass();
        Method method = context.getRequiredTestMethod();
        Plan plan = new Plan(test.getClassLoader(), MethodScenario.call(test, method.getName()));
        // There are several for a @Nested class, the outermost first.
        List<Class<?>> classes = new ArrayList<>();
        context.getRequiredTestInstances().getAllInstances().forEach(instance -> classes.add(instance.getClass()));

        classes.forEach(type -> add(plan, type, beforeAll(type, true)));
        for (Class<?> type : classes) {
            plan.calls.add(MethodScenario.call(type, MethodScenario.CONSTRUCTOR));
            add(plan, type, beforeAll(type, false));
        }
        classes.forEach(type -> add(plan, type, findAnnotatedMethods(type, BeforeEach.class, TOP_DOWN)));
        add(plan, test, List.of(method));
        Collections.reverse(classes);
        classes.forEach(type -> add(plan, type, findAnnotatedMethods(type, AfterEach.class, BOTTOM_UP)));
        classes.forEach(type -> add(plan, type, findAnnotatedMethods(type, AfterAll.class, BOTTOM_UP)));
        return plan;
    }

    private static List<Method> beforeAll(Class<?> type, boolean isStatic) {
        return findAnnotatedMethods(type, BeforeAll.class, TOP_DOWN).stream()
                .filter(method -> Modifier.isStatic(method.getModifiers()) == isStatic)
                .toList();
    }

    private static void add(Plan plan, Class<?> type, List<Method> methods) {
        for (Method method : methods) {
            if (method.getParameterCount() > 0) {
                throw new IllegalArgumentException("@ModelCheck calls " + method.getName()
                        + " in each execution, where JUnit cannot supply its parameters");
            }
            // An inherited static method may be an interface's, or be hidden by another.
            Class<?> owner = Modifier.isStatic(method.getModifiers()) ? method.getDeclaringClass() : type;
            plan.calls.add(MethodScenario.call(owner, method.getName()));
        }
    }
}
