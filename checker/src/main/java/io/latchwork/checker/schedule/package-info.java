/** Runs one execution: its threads, one at a time, their heap, their waits and their clock. Internal. */
@NullMarked
package io.latchwork.checker.schedule;

import org.jspecify.annotations.NullMarked;
