/** Lock modes and deadlocks, which several algorithms share. */
@NullMarked
package io.latchwork;

import org.jspecify.annotations.NullMarked;
