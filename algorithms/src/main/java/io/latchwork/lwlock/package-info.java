/** A read-write lock with PostgreSQL's wait queue. */
@NullMarked
package io.latchwork.lwlock;

import org.jspecify.annotations.NullMarked;
