/** The {@code check} command. */
@NullMarked
package io.latchwork.cli.check;

import org.jspecify.annotations.NullMarked;
