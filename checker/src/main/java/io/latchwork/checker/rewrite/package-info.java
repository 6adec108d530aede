/** Loads the checked classes so that whatever they share goes through the scheduler. Internal. */
@NullMarked
package io.latchwork.checker.rewrite;

import org.jspecify.annotations.NullMarked;
