/** Stand-ins for the JDK's files, on a simulated disk. None of them can reach the real one. Internal. */
@NullMarked
package io.latchwork.checker.jdk.files;

import org.jspecify.annotations.NullMarked;
