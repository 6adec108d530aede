/** Runs harnesses in processes of their own, and collects their results. */
@NullMarked
package io.latchwork.cli.run;

import org.jspecify.annotations.NullMarked;
