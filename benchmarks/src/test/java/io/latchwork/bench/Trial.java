package io.latchwork.bench;

import java.util.List;
import java.util.Map;

/**
 * One JMH benchmark method with its thread count and parameters. Its warm-up is half as long as its measurement.
 *
 * @param otherBuilds jars or folders whose classes take the place of this build's
 */
public record Trial(
        Class<?> benchmark,
        String method,
        int threads,
        int millis,
        Map<String, Object> parameters,
        List<String> otherBuilds) {
    public Trial(Class<?> benchmark, String method, int threads, int millis, Map<String, Object> parameters) {
        this(benchmark, method, threads, millis, parameters, List.of());
    }

    public Trial with(String otherBuild) {
        return new Trial(benchmark, method, threads, millis, parameters, List.of(otherBuild));
    }
}
