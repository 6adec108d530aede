/** What rewriting learns about the checked classes and the scheduler needs at run time. Internal. */
@NullMarked
package io.latchwork.checker.program;

import org.jspecify.annotations.NullMarked;
