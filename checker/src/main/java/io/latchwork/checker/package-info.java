/** The model checker's API; start at {@link io.latchwork.checker.Checker}. The packages below this one are internal. */
@NullMarked
package io.latchwork.checker;

import org.jspecify.annotations.NullMarked;
