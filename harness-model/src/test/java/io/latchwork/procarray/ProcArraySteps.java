package io.latchwork.procarray;

import static io.latchwork.lwlock.LWLockSteps.EXCLUSIVE;
import static io.latchwork.lwlock.LWLockSteps.STATE;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import io.latchwork.internal.Margins;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads ProcArray's accesses as steps, in the dense layout, where each thread uses the member of its own number. What a
 * group's leader does for another member counts as that member's step.
 */
public final class ProcArraySteps implements Mapping.Reader {
    private static final String WORDS = "long[]";
    private static final String CURRENT = "ProcArray.current";
    private static final String NEXT_XID = "ProcArray.nextXid";
    private static final String XMAX = "ProcArray.xmax";
    private static final String COUNT = "ProcArray.writerCount";
    private static final String OWN = "Member.xid";
    private static final String SUBXIDS = "Member.subxids";
    private static final String POSITION = "Member.position";
    private static final String ITS_XMIN = "Snapshot.xmin";
    private static final String ITS_XMAX = "Snapshot.xmax";

    private static final int MEMBERS = 3;
    private static final int FIRST_XID = Margins.LONGS;
    private static final int FIRST_XMIN = 2 * Margins.LONGS + 2 * MEMBERS;

    public static final Mapping MAPPING = new Mapping(
                    "procarray",
                    "ProcArray",
                    3,
                    Set.of(STATE, WORDS, CURRENT, NEXT_XID, XMAX, COUNT, OWN, SUBXIDS, POSITION, ITS_XMIN, ITS_XMAX),
                    "end turnToXmins",
                    arguments -> "true",
                    ProcArraySteps::new)
            .except(arguments ->
                    !arguments.get(1).equals("DENSE") || arguments.get(0).matches(".*(nested|leave).*"));

    private final Map<Long, Integer> threadOfMember = new HashMap<>();
    private final Deque<Integer> ends = new ArrayDeque<>();
    private final int[] writers = new int[MEMBERS];
    private final boolean[] shares = new boolean[MEMBERS + 1];
    private final long[] builtXmin = new long[MEMBERS + 1];
    private final long[] builtXmax = new long[MEMBERS + 1];
    private int threads;

    // The thread that is ending a transaction under the array lock, whose it is, and whether its xid has gone.
    private int leader;
    private int ending;
    private boolean withdrawn;

    @Override
    public List<Observation> setUp(List<String> arguments, List<Access> accesses) {
        threads = Mapping.threadsOf(arguments);
        int discarder = 0;
        for (Access access : accesses) {
            if (access.field().equals(OWN) && access.writes()) {
                threadOfMember.put(access.object(), access.thread());
            } else if (access.field().equals(CURRENT) && access.writes() && access.after() == 0) {
                discarder = access.thread();
            } else if (access.field().equals(SUBXIDS) && access.thread() == discarder) {
                ends.add(threadOfMember.get(access.object())); // the first sign of whose end E1 was
                discarder = 0;
            }
        }
        return Stream.of("askIfRunning", "share", "readAgain", "countWriters", "publish", "unshare")
                .map(step -> Observation.step(1, step))
                .toList();
    }

    @Override
    public void read(Access access, Consumer<Observation> out) {
        int me = access.thread();
        if (me == 0) {
            return;
        }
        switch (access.field()) {
            case STATE -> lock(access, out);
            case CURRENT -> current(access, out);
            case WORDS -> {
                if (!access.plain()) {
                    word(access, out);
                }
            }
            default -> {
                if (access.writes()) {
                    write(access, out);
                } else if (access.field().equals(COUNT) && shares[me]) {
                    out.accept(
                            access.is("countWriters countForTheHorizon").leaving("count t: listed[t]", access.after()));
                }
            }
        }
    }

    private void write(Access access, Consumer<Observation> out) {
        long value = access.after();
        switch (access.field()) {
            case ITS_XMIN -> builtXmin[access.thread()] = value;
            case ITS_XMAX -> builtXmax[access.thread()] = value;
            case NEXT_XID -> out.accept(access.is("takeAnXid").leaving("nextXid", value));
            case XMAX -> out.accept(access.isNoStep().leaving("xmax", value));
            case POSITION -> {
                if (value >= 0) {
                    writers[(int) value] = threadOfMember.get(access.object());
                }
            }
            case COUNT -> {
                boolean sweeps = access.thread() == leader;
                out.accept((sweeps ? Observation.step(ending, "dropIdleWriters") : access.is("enlist"))
                        .leaving("count t: listed[t]", value));
                leader = sweeps ? 0 : leader;
            }
            default -> {}
        }
    }

    /** Only the array lock is ever shared. */
    private void lock(Access access, Consumer<Observation> out) {
        long change = (access.after() & (EXCLUSIVE - 1)) - (access.before() & (EXCLUSIVE - 1));
        if (change != 0) {
            shares[access.thread()] = change > 0;
            out.accept(access.is(change > 0 ? "share askForTheHorizon" : "unshare answer"));
        } else if (access.clears(EXCLUSIVE) && access.thread() == leader) {
            finishTheEnd(out);
        }
    }

    private void finishTheEnd(Consumer<Observation> out) {
        if (leader != 0) {
            out.accept(Observation.step(ending, "unlock"));
            leader = 0;
        }
    }

    private void current(Access access, Consumer<Observation> out) {
        int me = access.thread();
        if (!access.writes()) {
            out.accept(access.is("askForASnapshot askIfRunning confirm readAgain")
                    .leaving("currentXmax != 0", access.after() != 0));
        } else if (access.after() != 0) {
            out.accept(
                    access.is("publish").leaving("currentXmin", builtXmin[me]).leaving("currentXmax", builtXmax[me]));
        } else {
            finishTheEnd(out);
            leader = me;
            ending = ends.isEmpty() ? me : ends.remove();
            withdrawn = false;
            out.accept(Observation.step(ending, "discard"));
        }
    }

    private void word(Access access, Consumer<Observation> out) {
        int me = access.thread();
        long value = access.after();
        if (access.index() >= FIRST_XMIN) {
            int member = (access.index() - FIRST_XMIN) / Margins.LONGS + 1;
            if (access.writes()) {
                out.accept((value == 0 ? access.mayBe("clear releaseSnapshots") : access.is("offer cover"))
                        .leaving("xmin[t" + member + "]", value));
            } else if (shares[me] && member <= threads) {
                out.accept(access.is("readAnXmin").with(member).leaving("xmin[t" + member + "]", value));
            }
        } else if (access.index() < FIRST_XID + MEMBERS) {
            int member = writers[access.index() - FIRST_XID];
            String xid = "xid[t" + member + "]";
            if (shares[me]) {
                out.accept(access.is(access.writes() ? "" : "scan readAnXid")
                        .with(member)
                        .leaving(xid, value));
            } else if (access.writes() && me != leader) {
                out.accept(access.is("advertise").leaving(xid, value));
            } else if (access.writes() && !withdrawn) {
                // Later writes of the leader move the list's entries, which the scans that follow then check.
                withdrawn = true;
                out.accept(Observation.step(ending, "withdraw").leaving(xid, value));
            }
        }
    }
}
