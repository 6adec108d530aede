package io.latchwork;

/**
 * PostgreSQL's eight lock modes. Each is held and released on its own: holding a higher one is not holding a lower one.
 *
 * <p>The first three are <i>weak</i>. They never conflict with each other, and can be taken on the fast path. The last
 * four are <i>strong</i>. Each conflicts with a weak mode, so asking for one visits the backends that may hold
 * the key on the fast path.
 */
public enum LockMode {
    /** Reading. */
    ACCESS_SHARE(".......x"),
    /** Reading rows in order to change them. */
    ROW_SHARE("......xx"),
    /** Changing rows. */
    ROW_EXCLUSIVE("....xxxx"),
    /** Upkeep beside readers and writers, one backend at a time. Neither weak nor strong. */
    SHARE_UPDATE_EXCLUSIVE("...xxxxx"),
    /** Keeping writers out. */
    SHARE("..xx.xxx"),
    /** Keeping writers out, one backend at a time. */
    SHARE_ROW_EXCLUSIVE("..xxxxxx"),
    /** Keeping out all but plain readers. */
    EXCLUSIVE(".xxxxxxx"),
    /** Keeping everyone out. */
    ACCESS_EXCLUSIVE("xxxxxxxx");

    private final String conflicts;

    LockMode(String conflicts) {
        this.conflicts = conflicts;
    }

    /** Returns whether two backends cannot hold these modes on one key at once. A backend never blocks itself. */
    @SuppressWarnings("EnumOrdinal") // a column of the table above
    public boolean conflictsWith(LockMode other) {
        return conflicts.charAt(other.ordinal()) == 'x';
    }
}
