/** Finds the ordered accesses of a class, and makes them weaker as it loads. */
@NullMarked
package io.latchwork.checker.orderings;

import org.jspecify.annotations.NullMarked;
