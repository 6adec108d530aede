/** Reads, copies and rewrites the library's sources and classes. */
@NullMarked
package io.latchwork.cli.library;

import org.jspecify.annotations.NullMarked;
