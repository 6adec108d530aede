/** What the algorithms share in order to wait. Not exported, and free to change. */
@NullMarked
package io.latchwork.internal;

import org.jspecify.annotations.NullMarked;
