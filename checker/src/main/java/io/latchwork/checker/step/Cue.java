package io.latchwork.checker.step;

/**
 * A question that a thread asks about the case that the search has picked. A thread that learns of the case only in
 * this way has the same steps in all the cases that give it the same replies, so one cache serves them all.
 */
public interface Cue {
    long replyIn(int pickedCase);

    /** What the reply tells the thread to call, for a counter-example; empty if it is no call. */
    String describeIn(int pickedCase);
}
