package io.latchwork.checker.runtime;

import io.latchwork.checker.step.Operation;

/**
 * Something that a thread can wait for, such as a free lock or a permit.
 *
 * @param blocking takes it, whenever that can be done
 * @param attempt takes it if it is there
 * @param parks whether the real class waits by parking
 */
public record Wait(Operation blocking, Operation attempt, Cell cell, long expected, long operand, boolean parks) {}
