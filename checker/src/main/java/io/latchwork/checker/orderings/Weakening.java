package io.latchwork.checker.orderings;

import java.util.List;

/** An access, and one of the weaker operations that could take its place. */
public record Weakening(Access access, String to) {
    public static List<Weakening> of(Access access) {
        return access.weaker().stream().map(to -> new Weakening(access, to)).toList();
    }

    /**
     * The weakening that has this {@link #key}.
     *
     * @throws IllegalArgumentException if the classes have none
     */
    static Weakening find(String key, ClassSource classes) {
        return Access.in(key.replaceFirst(":.*", ""), classes).stream()
                .flatMap(access -> of(access).stream())
                .filter(weakening -> weakening.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the code has no access to weaken as " + key));
    }

    /** Names it in a saved counter-example, or to another process. */
    public String key() {
        return access.type() + ":" + access.method() + ":" + access.instruction() + ":" + to;
    }

    /** Such as {@code Queue.java:12 setRelease as setOpaque}. */
    public String description() {
        return access.place() + " " + access.description() + " as " + to;
    }

    /** An update has two weaker forms, and only weakenings of the same rank are sure to be of different accesses. */
    public int rank() {
        return access.weaker().indexOf(to);
    }
}
