/** Runs the scenario's Java along a list of moves, and records the steps that each thread takes. Internal. */
@NullMarked
package io.latchwork.checker.runtime;

import org.jspecify.annotations.NullMarked;
