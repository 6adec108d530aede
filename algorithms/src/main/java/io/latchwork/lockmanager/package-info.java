/** PostgreSQL's lock manager, over keys of any type. */
@NullMarked
package io.latchwork.lockmanager;

import org.jspecify.annotations.NullMarked;
