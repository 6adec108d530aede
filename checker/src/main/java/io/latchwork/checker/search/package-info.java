/** Decides which executions to run, and in which order. Internal. */
@NullMarked
package io.latchwork.checker.search;

import org.jspecify.annotations.NullMarked;
