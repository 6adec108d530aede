/** The commit log, and the batching protocol that its writers use. */
@NullMarked
package io.latchwork.groupclog;

import org.jspecify.annotations.NullMarked;
