/** Fast-path lock transfer. Not exported: users reach it through the lock manager. */
@NullMarked
package io.latchwork.fastpath;

import org.jspecify.annotations.NullMarked;
