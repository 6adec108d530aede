/** The {@code bench} command. */
@NullMarked
package io.latchwork.cli.bench;

import org.jspecify.annotations.NullMarked;
