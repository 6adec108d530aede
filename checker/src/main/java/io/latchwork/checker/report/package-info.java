/** Turns a failed execution into a counter-example, as data, as text and as a file. Internal. */
@NullMarked
package io.latchwork.checker.report;

import org.jspecify.annotations.NullMarked;
