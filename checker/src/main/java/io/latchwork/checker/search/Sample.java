package io.latchwork.checker.search;

/** So many random executions, which depend on nothing but the seed. */
public record Sample(int executions, long seed) {}
