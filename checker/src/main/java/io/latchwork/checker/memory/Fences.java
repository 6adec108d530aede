package io.latchwork.checker.memory;

/**
 * What a thread's fences have set aside.
 *
 * @param released what its later writes carry, whatever their mode
 * @param acquirable what its reads so far would bring if a fence followed
 * @param forLoads what a load-load fence has ordered before its later loads, but not before its stores
 */
record Fences(Clock released, Clock acquirable, Clock forLoads) {
    static final Fences NONE = new Fences(Clock.ZERO, Clock.ZERO, Clock.ZERO);

    Fences afterReading(Clock carried) {
        Clock more = acquirable.join(carried);
        return more == acquirable ? this : new Fences(released, more, forLoads);
    }
}
