package io.latchwork.groupcommit;

import io.latchwork.model.ClientsWithoutCarrier;
import java.io.IOException;
import java.time.Duration;

/** Platform and virtual threads that each commit a position, as in {@code commit:2}. The second argument is a delay. */
public final class CommittersWithoutCarrier extends ClientsWithoutCarrier {
    private final GroupCommit commit;
    private long flushed; // plain, so that two flushes at once are a data race

    public CommittersWithoutCarrier(String... arguments) {
        super(arguments[0]);
        GroupCommit.Builder builder =
                GroupCommit.builder(upTo -> flushed = upTo).parker(this).noDelay();
        if (arguments[1].equals("fixed")) {
            builder.fixedDelay(Duration.ofMillis(10), 0, () -> 0);
        }
        commit = builder.build();
    }

    @Override
    protected String use(String operation) throws IOException {
        int position = operation.charAt(operation.length() - 1) - '0';
        commit.awaitDurable(position);
        require(commit.durablePosition() >= position, "DurableOnReturn: returned before the flush");
        return "committed";
    }

    @Override
    protected String atRest() {
        require(!commit.toString().contains("led by"), "a leader is left at rest");
        require(commit.durablePosition() == flushed, "the durable position is not what was flushed");
        return "";
    }
}
