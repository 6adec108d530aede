package io.latchwork.checker.step;

/**
 * One decision of the search, with all that it takes to make the running Java follow it.
 *
 * @param thread who moves, counted in the order of starting
 * @param step the request that the thread had made
 * @param option which of that request's options is taken
 * @param way how an access ends
 * @param reply what the thread learns
 * @param latest the value of the step's variable that is last in modification order afterwards
 */
public record Move(int thread, Step step, int option, Way way, long reply, long latest) {
    public boolean hasSameEffectAs(Move other) {
        return thread == other.thread && step == other.step && reply == other.reply && latest == other.latest;
    }
}
