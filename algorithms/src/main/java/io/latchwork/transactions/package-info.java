/** Locks, snapshots, the log flush and the commit log, put in commit order. */
@NullMarked
package io.latchwork.transactions;

import org.jspecify.annotations.NullMarked;
