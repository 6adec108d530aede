/** Many commits for one flush, and a log file to flush. */
@NullMarked
package io.latchwork.groupcommit;

import org.jspecify.annotations.NullMarked;
