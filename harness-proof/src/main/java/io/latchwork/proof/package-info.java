/** The harness that proves each protocol by induction, with Z3. */
@NullMarked
package io.latchwork.proof;

import org.jspecify.annotations.NullMarked;
