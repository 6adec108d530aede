/** What checked code gets in place of the parts of the JDK that block, tell the time or reach into the JVM. Internal. */
@NullMarked
package io.latchwork.checker.jdk;

import org.jspecify.annotations.NullMarked;
