/**
 * Plain Java that checked code gets under the names of JDK classes whose own code needs the JVM's help, or has far more
 * executions than its contract. It is rewritten and checked like the user's code, and never runs as it is. Internal.
 */
@NullMarked
package io.latchwork.checker.substitute;

import org.jspecify.annotations.NullMarked;
