/**
 * How a key declares its operations. They are the public instance methods of a class named {@code *Operations}, and a
 * specification has methods of the same names. The static methods of that class make a small instance of the algorithm
 * and call it in each {@link io.latchwork.specs.Form}, for the checks that are written by hand.
 */
package io.latchwork.specs;
