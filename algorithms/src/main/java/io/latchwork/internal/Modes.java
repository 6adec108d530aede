package io.latchwork.internal;

import io.latchwork.LockMode;
import java.util.ArrayList;
import java.util.List;

/** Sets of lock modes, with a bit for each. */
public final class Modes {
    public static final int COUNT = 8;
    public static final int WEAK = 0b0000_0111;
    public static final int STRONG = 0b1111_0000;

    private static final LockMode[] ALL = LockMode.values();
    private static final int[] CONFLICTS = new int[COUNT];

    static {
        for (LockMode mode : ALL) {
            for (LockMode other : ALL) {
                CONFLICTS[index(mode)] |= mode.conflictsWith(other) ? of(other) : 0;
            }
        }
    }

    private Modes() {}

    @SuppressWarnings("EnumOrdinal") // never stored
    public static int index(LockMode mode) {
        return mode.ordinal();
    }

    public static int of(LockMode mode) {
        return 1 << index(mode);
    }

    public static boolean has(int modes, LockMode mode) {
        return (modes & of(mode)) != 0;
    }

    /** Returns whether a request for {@code mode} conflicts with any of {@code modes}. */
    public static boolean conflict(LockMode mode, int modes) {
        return (CONFLICTS[index(mode)] & modes) != 0;
    }

    /** Returns the modes that conflict with any of these. */
    public static int conflictingWith(int modes) {
        int conflicting = 0;
        for (int left = modes; left != 0; left &= left - 1) {
            conflicting |= CONFLICTS[Integer.numberOfTrailingZeros(left)];
        }
        return conflicting;
    }

    public static List<LockMode> list(int modes) {
        List<LockMode> members = new ArrayList<>();
        for (LockMode mode : ALL) {
            if (has(modes, mode)) {
                members.add(mode);
            }
        }
        return members;
    }
}
