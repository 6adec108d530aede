/** Work that someone must do, and once is enough. */
@NullMarked
package io.latchwork.waituntilfree;

import org.jspecify.annotations.NullMarked;
