package io.latchwork.spin;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a model's {@code checks.json}.
 *
 * @param ltl the liveness claim to check under weak fairness; without one, assertions and deadlocks are checked
 * @param expectsCycle whether the claim is known not to hold, so that the check passes by finding its counter-example
 * @param deep the size under {@code --deep}, if it differs
 */
record ModelCheck(
        String name,
        @Nullable String ltl,
        boolean expectsCycle,
        Size usual,
        @Nullable Size deep) {
    /** The preprocessor definitions of a run, such as {@code N=3 END=2}, and what they mean in words. */
    record Size(String defines, String bounds) {}

    Size size(boolean isDeep) {
        return isDeep && deep != null ? deep : usual;
    }

    List<String> spinFlags(boolean isDeep) {
        return Stream.concat(
                        Stream.of(size(isDeep).defines().split(" +")),
                        ltl == null ? Stream.of() : Stream.of("LIVENESS"))
                .map(definition -> "-D" + definition)
                .toList();
    }
}
