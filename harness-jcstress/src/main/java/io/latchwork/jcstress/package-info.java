/** Runs JCStress, and reads its results, since it exits 0 after running nothing. */
@NullMarked
package io.latchwork.jcstress;

import org.jspecify.annotations.NullMarked;
