package io.latchwork.cli.library;

import java.util.List;

/** An access, and one of the weaker operations that could take its place. */
public record Weakening(Access access, String to) {
    public static List<Weakening> of(Access access) {
        return access.weaker().stream().map(to -> new Weakening(access, to)).toList();
    }
}
