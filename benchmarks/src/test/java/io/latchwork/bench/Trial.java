package io.latchwork.bench;

import java.util.Map;

/** One JMH benchmark method with its thread count and parameters. Its warm-up is half as long as its measurement. */
public record Trial(Class<?> benchmark, String method, int threads, int millis, Map<String, Object> parameters) {}
