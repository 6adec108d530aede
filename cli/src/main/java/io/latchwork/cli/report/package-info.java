/** The result model of every command, and the five formats in which it is written. */
@NullMarked
package io.latchwork.cli.report;

import org.jspecify.annotations.NullMarked;
