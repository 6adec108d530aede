/**
 * Checks a class for linearizability under weak memory. {@link io.latchwork.checker.linearizable.Rounds} says what is
 * searched in which order, and {@link io.latchwork.checker.linearizable.Orders} decides each execution.
 */
@NullMarked
package io.latchwork.checker.linearizable;

import org.jspecify.annotations.NullMarked;
