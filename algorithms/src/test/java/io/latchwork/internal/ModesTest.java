package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.LockMode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModesTest {
    /** PostgreSQL's table of conflicts: each mode, and the numbers of those that it conflicts with. */
    private static final List<String> TABLE = List.of(
            "ACCESS_SHARE 8",
            "ROW_SHARE 78",
            "ROW_EXCLUSIVE 5678",
            "SHARE_UPDATE_EXCLUSIVE 45678",
            "SHARE 34678",
            "SHARE_ROW_EXCLUSIVE 345678",
            "EXCLUSIVE 2345678",
            "ACCESS_EXCLUSIVE 12345678");

    @Test
    void theConflictsAreThoseOfPostgres() {
        assertEquals(TABLE.size(), Modes.COUNT);
        for (int row = 0; row < Modes.COUNT; row++) {
            assertEquals(row, Modes.index(mode(row)));
            assertEquals(1 << row, Modes.of(mode(row)));
            for (int column = 0; column < Modes.COUNT; column++) {
                boolean expected = TABLE.get(row).contains(Integer.toString(column + 1));
                assertEquals(expected, mode(row).conflictsWith(mode(column)));
                assertEquals(expected, Modes.conflict(mode(row), 1 << column));
            }
        }
    }

    @Test
    void everySetBehavesAsItsMembersDo() {
        for (int set = 0; set < 1 << Modes.COUNT; set++) {
            int bits = set;
            List<LockMode> members = IntStream.range(0, Modes.COUNT)
                    .filter(bit -> (bits >> bit & 1) != 0)
                    .mapToObj(ModesTest::mode)
                    .toList();
            assertEquals(members, Modes.list(set));
            for (LockMode mode : LockMode.values()) {
                boolean conflicts = members.stream().anyMatch(mode::conflictsWith);
                assertEquals(members.contains(mode), Modes.has(set, mode));
                assertEquals(conflicts, Modes.conflict(mode, set));
                assertEquals(conflicts, Modes.has(Modes.conflictingWith(set), mode));
            }
        }
    }

    @Test
    void theStrongModesAreThoseThatConflictWithAWeakOne() {
        assertEquals(Modes.STRONG, Modes.conflictingWith(Modes.WEAK));
        assertEquals(List.of(LockMode.SHARE_UPDATE_EXCLUSIVE), Modes.list(~(Modes.WEAK | Modes.STRONG)));
    }

    private static LockMode mode(int row) {
        return LockMode.valueOf(TABLE.get(row).replaceFirst(" .*", ""));
    }
}
