/** Runs the Promela models with Spin, and reads what it prints, since its exit status says nothing. */
@NullMarked
package io.latchwork.spin;

import org.jspecify.annotations.NullMarked;
