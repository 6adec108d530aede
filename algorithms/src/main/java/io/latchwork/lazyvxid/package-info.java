/** Virtual transaction ids, whose locks reach the shared table only when somebody waits. */
@NullMarked
package io.latchwork.lazyvxid;

import org.jspecify.annotations.NullMarked;
