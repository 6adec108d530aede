/** The arguments that several commands share. */
@NullMarked
package io.latchwork.cli.options;

import org.jspecify.annotations.NullMarked;
