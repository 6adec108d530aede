/** The notation in which protocols are written, and its meaning for a fixed number of threads. See docs/proofs.md. */
@NullMarked
package io.latchwork.protocol;

import org.jspecify.annotations.NullMarked;
