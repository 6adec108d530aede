/** The simulated disk as plain data, and the states in which a power failure can leave it. Internal. */
@NullMarked
package io.latchwork.checker.disk;

import org.jspecify.annotations.NullMarked;
