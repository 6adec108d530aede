package io.latchwork.checker.scenarios;

import io.latchwork.checker.Verdict;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** What exploring the scenario must give. */
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(Expect.Several.class)
@interface Expect {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Several {
        Expect[] value();
    }

    /** The variant: the argument of the scenario's constructor, if it takes one. */
    String when() default "";

    /** Exactly these, if any are given. */
    String[] outcomes() default {};

    Verdict verdict() default Verdict.COMPLETE;

    /** Texts that the report must contain. */
    String[] says() default {};

    String allowRace() default "";

    boolean toleratesRaces() default false;

    boolean lateTimeouts() default false;

    /** The failure lies beyond every preemption bound. */
    boolean needsEndlessPreemptions() default false;
}
