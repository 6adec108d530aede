package io.latchwork.transactions;

/** A table to which transactions add rows. Each acts as if it were alone, and one that aborts leaves nothing. */
public final class RowCountSpec {
    private int rows;

    public int insert(int client) {
        return rows++;
    }

    public int insertAndAbort(int client) {
        return rows;
    }

    public int count(int client) {
        return rows;
    }
}
