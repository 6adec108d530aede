/** What a thread does, as plain data: the words in which the search and the running Java talk to each other. Internal. */
@NullMarked
package io.latchwork.checker.step;

import org.jspecify.annotations.NullMarked;
