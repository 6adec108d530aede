package io.latchwork.checker.step;

/**
 * A thread that a step starts. All that it does depends on what its parent had done, so its tree hangs here.
 *
 * @param name its name at the start
 * @param beginning the root of its steps
 */
public record Spawn(String name, Step beginning) {}
