/** The protocol between the {@code latchwork} command and a harness. Not an API for users of the library. */
@NullMarked
package io.latchwork.kit;

import org.jspecify.annotations.NullMarked;
