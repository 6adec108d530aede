package io.latchwork.checker.schedule;

/** One decision of the scheduler: this thread takes this one of its {@link Options}. A list of them is a schedule. */
public record Move(int thread, int option, int signature) {
    public static Move of(Strand strand, int option) {
        return new Move(strand.id(), option, strand.request().signature());
    }
}
