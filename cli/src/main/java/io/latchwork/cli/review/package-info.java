/** The {@code review} command: what a change does to correctness and speed. */
@NullMarked
package io.latchwork.cli.review;

import org.jspecify.annotations.NullMarked;
