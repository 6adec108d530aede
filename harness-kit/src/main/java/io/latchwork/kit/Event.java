package io.latchwork.kit;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a harness tells the command. It plans every check before it starts the first, so that the command can
 * name those that never finish.
 *
 * @param bounds what was covered, in a line; or why the check is incomplete or cannot run here
 * @param detail the counter-example, or the tool's own words; may be empty
 */
public record Event(
        Kind kind,
        String name,
        @Nullable Verdict verdict,
        String bounds,
        String detail,
        @Nullable Trace trace) {
    /** The stages of a check. */
    public enum Kind {
        PLANNED,
        STARTED,
        FINISHED,
        /** This hardware cannot run it, so it has no verdict. */
        NOT_CHECKED
    }

    public static Event planned(String name) {
        return new Event(Kind.PLANNED, name, null, "", "", null);
    }

    public static Event started(String name) {
        return new Event(Kind.STARTED, name, null, "", "", null);
    }

    public static Event finished(String name, Verdict verdict, String bounds, String detail) {
        return new Event(Kind.FINISHED, name, verdict, bounds, detail, null);
    }

    Event withTrace(@Nullable Trace counterExample) {
        return new Event(kind, name, verdict, bounds, detail, counterExample);
    }

    public static Event notChecked(String name, String reason) {
        return new Event(Kind.NOT_CHECKED, name, null, reason, "", null);
    }
}
