package io.latchwork.checker.runtime;

/** A value of the checker's own that knows its name, which tells it from every value that is not equal to it. */
interface Named {
    long nameInSteps();
}
