/** Turns a failed execution into a counter-example, as data, as text and as a file. Internal, but for {@code CounterExample}. */
@NullMarked
package io.latchwork.checker.report;

import org.jspecify.annotations.NullMarked;
