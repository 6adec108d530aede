/** The {@code explore} and {@code replay} commands, which run the model checker on any scenario. */
@NullMarked
package io.latchwork.cli.explore;

import org.jspecify.annotations.NullMarked;
