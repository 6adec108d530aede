package io.latchwork.procarray;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.procarray.ProcArray.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Long histories of a full array, beside a plain record of who runs what. */
class ManyMembersTest {
    private static final int MEMBERS = 70;
    private static final long FIRST_XID = 1L << 40;
    private static final long NO_SNAPSHOT = Long.MAX_VALUE;

    private static final class Backend {
        final Member member;
        final List<Long> xids = new ArrayList<>();
        long xmin = NO_SNAPSHOT;

        Backend(Member member) {
            this.member = member;
        }
    }

    private final Random random = new Random(1);
    private final List<Backend> backends = new ArrayList<>();
    private final TreeMap<Long, Backend> running = new TreeMap<>();
    private ProcArray array;
    private long nextXid = FIRST_XID;
    private long xmax = FIRST_XID;

    @ParameterizedTest
    @EnumSource
    void everyAnswerAgreesWithTheRecord(Layout layout) {
        array = new ProcArray(MEMBERS, FIRST_XID, layout);
        for (int step = 0; step < 1200; step++) {
            while (step % 100 == 0 && backends.size() < MEMBERS) {
                backends.add(new Backend(array.connect()));
            }
            boolean busy = step / 300 % 2 == 0;
            act(backends.get(random.nextInt(backends.size())), busy ? random.nextInt(12) : 6 + random.nextInt(12));
            compare();
        }
    }

    private void act(Backend backend, int choice) {
        Member member = backend.member;
        switch (choice) {
            case 0, 1, 2 -> {
                if (backend.xids.isEmpty()) {
                    assign(backend);
                }
                assertEquals(backend.xids.get(0), member.xid());
            }
            case 3, 4, 5, 6 -> {
                if (backend.xids.isEmpty()) {
                    assign(backend);
                }
                assertEquals(assign(backend), member.newSubxid());
            }
            case 7 -> {
                backend.xmin = Math.min(backend.xmin, xmin());
                String between = running.headMap(xmax).keySet().stream()
                        .map(String::valueOf)
                        .collect(joining(","));
                assertEquals(
                        xmin() + ":" + xmax + ":" + between, member.snapshot().toString());
            }
            case 8 -> {
                if (backend.xids.size() > 1) {
                    int from = 1 + random.nextInt(backend.xids.size() - 1);
                    member.abortSubxidsFrom(backend.xids.get(from));
                    finish(backend, from);
                }
            }
            case 9 -> {
                member.releaseSnapshots();
                backend.xmin = NO_SNAPSHOT;
            }
            case 10 -> {
                member.close();
                finish(backend, 0);
                backends.remove(backend);
            }
            default -> {
                member.end();
                finish(backend, 0);
                backend.xmin = NO_SNAPSHOT;
            }
        }
        assertTrue(choice == 10 || member.holdsSnapshot() == (backend.xmin != NO_SNAPSHOT));
    }

    private long assign(Backend backend) {
        backend.xids.add(nextXid);
        running.put(nextXid, backend);
        return nextXid++;
    }

    private void finish(Backend backend, int from) {
        while (backend.xids.size() > from) {
            long xid = backend.xids.remove(from);
            running.remove(xid);
            xmax = Math.max(xmax, xid + 1);
        }
    }

    private long xmin() {
        return running.isEmpty() ? xmax : Math.min(xmax, running.firstKey());
    }

    private void compare() {
        long oldest = xmin();
        int writing = 0;
        boolean[] numbers = new boolean[MEMBERS];
        for (Backend backend : backends) {
            oldest = Math.min(oldest, backend.xmin);
            writing += backend.xids.isEmpty() ? 0 : 1;
            assertTrue(!numbers[backend.member.number()], "two members have one number");
            numbers[backend.member.number()] = true;
        }
        assertEquals(oldest, array.oldestNeededXid());

        ProcArrayStatistics counts = array.statistics();
        assertEquals(backends.size(), counts.members());
        assertEquals(nextXid - FIRST_XID, counts.xidsAssigned());
        assertTrue(counts.writers() >= writing && counts.writers() <= 2 * writing + 16, counts::toString);

        for (int probe = 0; probe < 4; probe++) {
            long xid = nextXid - 1 - random.nextInt(100);
            Backend owner = running.get(xid);
            assertEquals(owner != null, array.isRunning(xid));
            assertEquals(
                    owner == null ? OptionalInt.empty() : OptionalInt.of(owner.member.number()),
                    array.memberRunning(xid));
        }
    }
}
