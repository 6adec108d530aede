package io.latchwork.lockmanager;

/** The eight modes, numbered as PostgreSQL numbers them, with the conflicts that its manual lists. */
public enum Mode {
    ACCESS_SHARE(1, "8"),
    ROW_SHARE(2, "7 8"),
    ROW_EXCLUSIVE(3, "5 6 7 8"),
    SHARE_UPDATE_EXCLUSIVE(4, "4 5 6 7 8"),
    SHARE(5, "3 4 6 7 8"),
    SHARE_ROW_EXCLUSIVE(6, "3 4 5 6 7 8"),
    EXCLUSIVE(7, "2 3 4 5 6 7 8"),
    ACCESS_EXCLUSIVE(8, "1 2 3 4 5 6 7 8");

    private final int number;
    private final String conflicts;

    Mode(int number, String conflicts) {
        this.number = number;
        this.conflicts = conflicts;
    }

    public static Mode numbered(int number) {
        return values()[number - 1];
    }

    public boolean conflictsWith(Mode other) {
        return conflicts.contains(Integer.toString(other.number));
    }

    public boolean isStrong() {
        return number >= 5;
    }
}
