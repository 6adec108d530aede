/** One execution as data, which can be extended by a move and taken back. It runs no Java itself. Internal. */
@NullMarked
package io.latchwork.checker.execution;

import org.jspecify.annotations.NullMarked;
