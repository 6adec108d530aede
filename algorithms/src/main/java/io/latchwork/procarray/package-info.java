/** Transaction ids and snapshots. */
@NullMarked
package io.latchwork.procarray;

import org.jspecify.annotations.NullMarked;
