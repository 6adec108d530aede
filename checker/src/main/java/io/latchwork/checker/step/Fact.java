package io.latchwork.checker.step;

import java.util.Set;
import java.util.stream.Collectors;

/**
 * Something that a scenario has been seen to do, and that takes a slower model. A search begins with no facts, and
 * begins again whenever it learns one, so that its last round shows every shortcut to hold in every execution.
 *
 * @param kind what was seen
 * @param subject which class or loop, if the kind has one
 */
public record Fact(Kind kind, String subject) {
    /** The names are part of the format of saved counter-examples. */
    public enum Kind {
        /** The class's initializer touches shared state, so it matters which thread runs it and when. */
        SHARING_INITIALIZER,
        /** The JDK's class is used in a way in which its stand-in is not equal to it. */
        REAL_CLASS,
        /** The turns of this bounded spin are not all alike. */
        UNFOLDED_LOOP,
        /** Some thread is interrupted. */
        INTERRUPTS,
        /** A thread can block in a stand-in whose real class would park. */
        BLOCKS_IN_STAND_IN,
        /** And some thread parks too, so it matters that blocking can use up a permit. */
        PERMITS_MATTER,
        /** Somebody uses the monitor of a thread, on which {@code join} waits. */
        THREAD_MONITORS,
        /** A thread's name, priority or the like is set while other threads run. */
        THREAD_SETTINGS_CHANGE,
        /** Somebody could notice that a lock clears the interrupt flag while it waits, and sets it again afterwards. */
        INTERRUPTS_WATCHED,
        /** The scenario uses this feature of a stand-in or substitute, which is left out otherwise. */
        FEATURE,
        /** Several bytes of an array are used as one atomic variable. */
        WORD,
        /** Plain accesses race on variables of this kind, and that is tolerated. */
        RACY,
        /** A thread took another step after the same replies, so no step is remembered from one execution to the next. */
        UNCACHED
    }

    public static Fact of(Kind kind) {
        return new Fact(kind, "");
    }

    public static Set<String> subjects(Set<Fact> facts, Kind kind) {
        return facts.stream()
                .filter(fact -> fact.kind == kind)
                .map(Fact::subject)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
    public static Fact parse(String text) {
        String[] parts = text.split("=", 2);
        return new Fact(Kind.valueOf(parts[0]), parts.length == 1 ? "" : parts[1]);
    }

    @Override
    public String toString() {
        return subject.isEmpty() ? kind.name() : kind + "=" + subject;
    }
}
