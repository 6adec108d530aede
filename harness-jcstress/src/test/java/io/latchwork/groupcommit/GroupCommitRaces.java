package io.latchwork.groupcommit;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.jcstress.Cast;
import java.io.IOException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

/** A commit returns the record that it then finds on the device, 9 for a failure, or -1 if it is stranded. */
public final class GroupCommitRaces {
    private GroupCommitRaces() {}

    /** Everything here is plain, so only the group commit orders it. */
    private static final class Log {
        private final Cast cast = new Cast(2);
        private final GroupCommit commit =
                GroupCommit.builder(this::flush).parker(cast).build();
        private final int[] buffer = new int[3];
        private final int[] device = new int[3];
        private final boolean firstFlushFails;
        int flushes;

        Log(boolean firstFlushFails) {
            this.firstFlushFails = firstFlushFails;
            // Position 2 may be flushed first, and everything below it must have been handed over by then.
            buffer[1] = 1;
        }

        int commit(int position) {
            return cast.play(() -> {
                if (position == 2) {
                    buffer[2] = 2;
                }
                try {
                    commit.awaitDurable(position);
                    return device[position];
                } catch (IOException e) {
                    return 9;
                }
            });
        }

        private long flush(long upTo) throws IOException {
            if (flushes++ == 0 && firstFlushFails) {
                throw new IOException("injected");
            }
            for (int position = (int) commit.durablePosition() + 1; position <= upTo; position++) {
                device[position] = buffer[position];
            }
            return upTo;
        }
    }

    @JCStressTest
    @Outcome(id = "1, 2, 1", expect = ACCEPTABLE, desc = "One flush served both")
    @Outcome(id = "1, 2, 2", expect = ACCEPTABLE, desc = "A flush each")
    @Outcome(expect = FORBIDDEN, desc = "A record is not on the device, or a follower is stranded")
    @State
    public static class CommitsReachTheDevice {
        private final Log log = new Log(false);

        @Actor
        public void first(III_Result r) {
            r.r1 = log.commit(1);
        }

        @Actor
        public void second(III_Result r) {
            r.r2 = log.commit(2);
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = log.flushes;
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1, 1", expect = ACCEPTABLE, desc = "One flush served both")
    @Outcome(expect = FORBIDDEN, desc = "Two flushes ran, or a follower is stranded")
    @State
    public static class OneFlushForOnePosition {
        private final Log log = new Log(false);

        @Actor
        public void first(III_Result r) {
            r.r1 = log.commit(1);
        }

        @Actor
        public void second(III_Result r) {
            r.r2 = log.commit(1);
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = log.flushes;
        }
    }

    @JCStressTest
    @Outcome(id = "9, 9, 1", expect = ACCEPTABLE, desc = "Both failed, and nobody flushed again")
    @Outcome(expect = FORBIDDEN, desc = "A commit succeeded, the flush was retried, or a follower is stranded")
    @State
    public static class AFailedFlushFailsBoth {
        private final Log log = new Log(true);

        @Actor
        public void first(III_Result r) {
            r.r1 = log.commit(1);
        }

        @Actor
        public void second(III_Result r) {
            r.r2 = log.commit(2);
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = log.flushes;
        }
    }
}
