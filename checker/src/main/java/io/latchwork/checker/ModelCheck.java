package io.latchwork.checker;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Stands in the place of JUnit 5's {@code @Test}, and makes the method a scenario that must {@linkplain
 * Checker#verify() pass}.
 *
 * <p>Each execution has new static fields and a new instance of the test class, and runs the {@code @BeforeAll},
 * {@code @BeforeEach}, {@code @AfterEach} and {@code @AfterAll} methods around the test. None of these may take a
 * parameter, and what other extensions put into fields is not there. Counter-examples are saved in the folder that
 * JUnit's configuration parameter {@code latchwork.saveIn} names, or else in {@code target/counter-examples}.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(ModelCheckExtension.class)
public @interface ModelCheck {
    /** See {@link Checker#preemptions}. The default, -1, is no bound. */
    int preemptions() default -1;

    /** See {@link Checker#allowRace}. */
    String[] allowRaces() default {};

    /** See {@link Checker#tolerateRaces}. */
    boolean tolerateRaces() default false;

    /** See {@link Checker#lateTimeouts}. */
    boolean lateTimeouts() default false;

    /** How many executions to {@linkplain Checker#sample sample}. The default, 0, is a full search. */
    int sample() default 0;

    /** The seed of the sample. */
    long seed() default 1;

    /** See {@link Checker#budget}. */
    int budgetSeconds() default 60;

    /** See {@link Checker#unfold}. */
    boolean unfold() default false;
}
