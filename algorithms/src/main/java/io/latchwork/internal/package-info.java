/** What the algorithms share. Not exported, and free to change. */
@NullMarked
package io.latchwork.internal;

import org.jspecify.annotations.NullMarked;
