package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;

/**
 * An execution that ends the search.
 *
 * @param stop how it ended
 * @param script how to get there again
 */
public record Finding(Ending.Stop stop, Script script) {}
