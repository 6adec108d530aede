package io.latchwork.spin;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a model's {@code checks.json}.
 *
 * @param protocol the protocol from which the Promela is derived; without one, it is the key's {@code model.pml}
 * @param given a condition on the protocol's given variables, if not all of their values are to be searched
 * @param when further guards, by the name of the step that they narrow
 * @param ltl the liveness claim to check under weak fairness; without one, assertions and deadlocks are checked
 * @param expectsCycle whether the claim is known not to hold, so that the check passes by finding its counter-example
 * @param deep the size under {@code --deep}, if it differs
 */
record ModelCheck(
        String name,
        @Nullable String protocol,
        @Nullable String given,
        @Nullable Map<String, String> when,
        @Nullable String ltl,
        boolean expectsCycle,
        Size usual,
        @Nullable Size deep) {
    /**
     * The preprocessor definitions of a run, such as {@code N=3 END=2}, and what they mean in words.
     *
     * @param symmetric whether the search uses {@link Symmetry}
     */
    record Size(String defines, String bounds, boolean symmetric) {
        /** Returns the value of a definition, or 0 if there is none. */
        int number(String name) {
            return Stream.of(defines.split(" +"))
                    .filter(definition -> definition.startsWith(name + "="))
                    .mapToInt(definition -> Integer.parseInt(definition.substring(name.length() + 1)))
                    .findFirst()
                    .orElse(0);
        }
    }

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
