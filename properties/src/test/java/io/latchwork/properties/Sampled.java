package io.latchwork.properties;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Locale;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives a property the run's seed, and reports how many tries it made or the smallest input that fails. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@AddLifecycleHook(Sampled.Hook.class)
public @interface Sampled {
    /** Ten times as many under {@code --deep}. */
    int tries();

    /** What each try is, in the plural. */
    String of();

    final class Hook implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            Sampled sampled = context.findAnnotation(Sampled.class).orElseThrow();
            context.attributes().setSeed(Long.toString(Settings.seed()));
            context.attributes().setTries(Settings.bound(sampled.tries(), 10 * sampled.tries()));
            PropertyExecutionResult result = property.execute();
            if (result.status() == PropertyExecutionResult.Status.SUCCESSFUL && result.countChecks() > 0) {
                Checked.within(
                        Verdict.SAMPLED,
                        String.format(
                                Locale.ROOT, "%,d %s, seed %d", result.countChecks(), sampled.of(), Settings.seed()));
            }
            return result.falsifiedParameters()
                    .flatMap(input -> result.throwable()
                            .filter(thrown -> !(thrown instanceof LinkageError))
                            .map(thrown -> new AssertionError(
                                    (thrown instanceof AssertionError ? thrown.getMessage() : thrown)
                                            + "\nSmallest input found: " + input,
                                    thrown)))
                    .map(result::mapToFailed)
                    .orElse(result);
        }
    }
}
