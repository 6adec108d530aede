/** Measures the checks with bugs that nobody chose: small mechanical changes of the library, called mutants. */
@NullMarked
package io.latchwork.cli.mutants;

import org.jspecify.annotations.NullMarked;
