package io.latchwork.checker.jdk;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Checked code calls this static method in place of the JDK's methods of these names that take the same arguments,
 * with the receiver first. {@code Object} stands for any class, as a parameter and as the result.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replaces {
    String[] value();
}
