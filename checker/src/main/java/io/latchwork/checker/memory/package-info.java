/** RC11, from Lahav et al., "Repairing Sequential Consistency in C/C++11" (PLDI 2017), one event at a time. Internal. */
@NullMarked
package io.latchwork.checker.memory;

import org.jspecify.annotations.NullMarked;
