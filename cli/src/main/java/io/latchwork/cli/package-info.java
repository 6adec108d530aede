/** The {@code latchwork} command. Its flags and JSON are its interface; these classes are not. */
@NullMarked
package io.latchwork.cli;

import org.jspecify.annotations.NullMarked;
