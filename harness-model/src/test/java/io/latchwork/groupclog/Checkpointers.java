package io.latchwork.groupclog;

import io.latchwork.model.DiskClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads that use the shipped {@link CommitLog} in a directory, with one buffer, so that each use
 * of another page is an eviction. The xids {@code a} and {@code b} are on the first page, {@code c} is on the second and
 * {@code d} in the second segment. Their log records end at 1, 2, 3 and 4. The third argument is the size of a page.
 */
public final class Checkpointers extends DiskClients {
    private static final Path DIRECTORY = Path.of("xact");

    private final int pageBytes;
    private final long[] xids;

    /** A bit for each xid whose commit has returned. */
    private final AtomicInteger committed = new AtomicInteger();

    private CommitLog log;

    public Checkpointers(String... arguments) {
        super(arguments);
        pageBytes = Integer.parseInt(arguments[2]);
        long page = (long) pageBytes * Page.XIDS_PER_BYTE;
        xids = new long[] {1, page - 1, page + 1, Segment.PAGES * page + 1};
    }

    /** Opens the shipped store, with one buffer and pages of this size. */
    public static CommitLog open(CommitLog.Builder builder, Path directory, int pageBytes) throws IOException {
        return builder.buffers(1).pageBytes(pageBytes).open(DirectoryStore.open(directory, pageBytes));
    }

    @Override
    protected String perform(String verb, String name) throws IOException {
        int index = "abcd".indexOf(name);
        try {
            return perform(verb, index);
        } catch (IllegalArgumentException e) {
            require(xids[index] < log.oldestXid(), "refused an xid that is not truncated: " + e);
            return "too old";
        }
    }

    private String perform(String verb, int index) throws IOException {
        int before = verb.matches("read|checkpoint") ? committed.get() : 0;
        switch (verb) {
            case "open" ->
                log = open(
                        CommitLog.builder().logFlush(position -> promise("logged " + position)), DIRECTORY, pageBytes);
            case "commit" -> {
                log.setStatus(xids[index], XidStatus.COMMITTED, index + 1L);
                committed.getAndAdd(1 << index);
            }
            case "commit-tree" -> { // a, with c as its subtransaction
                log.setTreeStatus(xids[0], new long[] {xids[2]}, XidStatus.COMMITTED, 3);
                committed.getAndAdd(0b101);
            }
            case "read" -> {
                boolean found = log.didCommit(xids[index]);
                require(found || !has(before, index), "NothingLost: a commit is gone while the power is on");
                return found ? "found" : "missed";
            }
            case "checkpoint" -> {
                log.checkpoint();
                promise("durable " + before);
            }
            case "close" -> {
                boolean wasClosed = log.toString().endsWith("closed]");
                log.close();
                if (diskWorks || !wasClosed) { // a log that has closed itself after a failure does nothing now
                    promise("durable " + committed.get());
                }
            }
            case "truncate" -> {
                log.truncateBefore(xids[index]);
                promise("horizon " + xids[index]);
            }
            case "abandon" -> log.abandon();
            default -> throw new UnsupportedOperationException(verb);
        }
        return verb;
    }

    @Override
    protected void recover(List<String[]> promises) throws IOException {
        long logged = 0;
        long horizon = 0;
        int durable = 0;
        for (String[] promise : promises) {
            switch (promise[0]) {
                case "logged" -> logged = Math.max(logged, Long.parseLong(promise[1]));
                case "horizon" -> horizon = Math.max(horizon, Long.parseLong(promise[1]));
                default -> durable |= Integer.parseInt(promise[1]);
            }
        }
        CommitLog found = open(CommitLog.builder(), DIRECTORY, pageBytes);
        require(found.oldestXid() >= horizon, "a truncation that had returned is lost");
        for (int index = 0; index < xids.length; index++) {
            if (xids[index] >= found.oldestXid()) {
                boolean didCommit = found.didCommit(xids[index]);
                require(didCommit || !has(durable, index), "NothingLost: a checkpoint has missed xid " + xids[index]);
                require(!didCommit || index < logged, "LogFirst: xid " + xids[index] + " is ahead of its record");
            }
        }
    }

    private static boolean has(int xids, int index) {
        return (xids >> index & 1) == 1;
    }
}
