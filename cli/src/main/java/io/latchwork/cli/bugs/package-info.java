/** The {@code bugs} command: known bugs and weakened orderings, which the checks should catch. */
@NullMarked
package io.latchwork.cli.bugs;

import org.jspecify.annotations.NullMarked;
