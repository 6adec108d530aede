package io.latchwork.groupclog;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.internal.Parker;
import io.latchwork.jcstress.Cast;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.StressedLocks;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** A result of -1 means that the actor is stranded. */
public final class GroupClogRaces {
    private GroupClogRaces() {}

    /** A log with one buffer and pages of four xids, the first of which is cached. */
    private static CommitLog toyLog(Cast cast) {
        try {
            CommitLog log = CommitLog.builder()
                    .buffers(1)
                    .toy(() -> StressedLocks.of(Policy.BARGING, cast), cast)
                    .open(PageStore.inMemory());
            log.status(0);
            return log;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int committed(CommitLog log, long xid) throws IOException {
        return log.didCommit(xid) ? 1 : 0;
    }

    /** Two actors form a group only behind a third party, so the lock starts held and is freed as one follows. */
    @JCStressTest
    @Outcome(id = "1, 2, 3", expect = ACCEPTABLE, desc = "Each request was applied once, and its caller saw the result")
    @Outcome(
            expect = FORBIDDEN,
            desc = "A request was lost or repeated, a result was not seen, or a caller is stranded")
    @State
    public static class EachRequestIsAppliedOnce {
        private final Cast cast = new Cast(2);
        private final LWLock lock = StressedLocks.of(Policy.BARGING, cast);
        private final GroupUpdate<int[], RuntimeException> group = StressedGroups.of(lock, this::apply, new Opener());
        private int total; // plain, like the requests, so only the algorithm orders it

        private final class Opener implements Parker {
            private boolean held = lock.tryLockShared();

            @Override
            public void park(Object blocker) {
                if (held) {
                    held = false;
                    lock.unlockShared();
                } else {
                    cast.park(blocker);
                }
            }

            @Override
            public void parkNanos(Object blocker, long nanos) {
                cast.parkNanos(blocker, nanos);
            }

            @Override
            public void unpark(Thread thread) {
                cast.unpark(thread);
            }

            @Override
            public long nanoTime() {
                return cast.nanoTime();
            }
        }

        private void apply(int[] request) {
            total += request[0];
            request[1] += request[0];
        }

        private int add(int amount) {
            int[] request = {amount, 0};
            group.update(request);
            return request[1];
        }

        @Actor
        public void first(III_Result r) {
            r.r1 = cast.play(() -> add(1));
        }

        @Actor
        public void second(III_Result r) {
            r.r2 = cast.play(() -> add(2));
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = total;
        }
    }

    @JCStressTest
    @Outcome(id = "0, 1, 1", expect = ACCEPTABLE, desc = "The commit survived the eviction of its page")
    @Outcome(expect = FORBIDDEN, desc = "The commit was lost, or went to the wrong page")
    @State
    public static class AnEvictionLosesNoCommit {
        private final Cast cast = new Cast(2);
        private final CommitLog log = toyLog(cast);

        @Actor
        public void evictor(III_Result r) {
            r.r1 = cast.play(() -> committed(log, 5));
        }

        @Actor
        public void committer(III_Result r) {
            r.r2 = cast.play(() -> {
                log.setStatus(1, XidStatus.COMMITTED);
                return committed(log, 1);
            });
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = cast.play(() -> committed(log, 1));
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0", "0, 1"},
            expect = ACCEPTABLE,
            desc = "The top xid was read before the commit")
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "The top xid, its subxid and the plain data were all seen")
    @Outcome(expect = FORBIDDEN, desc = "Part of a tree, or a commit without its data")
    @State
    public static class ATreeCommitsAtOnce {
        private final Cast cast = new Cast(2);
        private final CommitLog log = toyLog(cast);
        private int data;

        @Actor
        public void committer() {
            cast.play(() -> {
                data = 1;
                log.setTreeStatus(1, new long[] {2}, XidStatus.COMMITTED, 0);
                return 0;
            });
        }

        @Actor
        public void reader(II_Result r) {
            r.r2 = cast.play(() -> {
                r.r1 = committed(log, 1);
                return committed(log, 2) + r.r1 * data;
            });
        }
    }
}
