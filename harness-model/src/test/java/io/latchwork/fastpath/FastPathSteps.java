package io.latchwork.fastpath;

import io.latchwork.conformance.Access;
import io.latchwork.conformance.Mapping;
import io.latchwork.conformance.Observation;
import io.latchwork.internal.Margins;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads the accesses of FastPathLocks as the steps that key 0 sees. The counter, the registry and the slots are all arrays
 * of longs, so it tells them apart by the order in which a backend comes to them.
 */
public final class FastPathSteps implements Mapping.Reader {
    private static final String WORDS = "long[]";
    private static final String MEMBERS = "Object[]";
    private static final String TABLE = "int[]";
    private static final String TABLE_LOCK = "ToyTable.monitor";
    private static final String KEY = "Key.id";
    private static final int KEYS = 3;
    private static final int CLAIMED = 1 << 3;
    private static final long MARK = Registry.markOf(0);

    public static final Mapping MAPPING = new Mapping(
                    "fastpath",
                    "FastPathLocks",
                    0,
                    Set.of(WORDS, MEMBERS, TABLE, TABLE_LOCK, KEY),
                    "findNoSlot failWeak failStrong",
                    arguments -> "true",
                    FastPathSteps::new)
            .except(arguments -> arguments.get(0).contains("two-weak"));

    private static final class Backend {
        int key;
        int keyInSlot;
        boolean hasReadTheCounter;
        boolean scans;
        boolean hasReadTheRegistry;
        int visiting;
    }

    private List<Backend> backends;
    private int inTable;
    private long counter;
    private long registry;
    private long filter;

    @Override
    public List<Observation> setUp(List<String> arguments, List<Access> accesses) {
        backends = Stream.generate(Backend::new)
                .limit(Mapping.threadsOf(arguments) + 1)
                .toList();
        List<Observation> steps = new ArrayList<>();
        SlotClients.registeredAhead(arguments.get(0))
                .forEach(backend -> steps.add(Observation.step(backend + 1, "registerForOther")));
        if (!steps.isEmpty()) {
            steps.add(Observation.step(1, "coverTheHash"));
        }
        return steps;
    }

    @Override
    public void read(Access access, Consumer<Observation> out) {
        if (access.thread() == 0) {
            return;
        }
        Backend me = backends.get(access.thread());
        if (access.field().equals(KEY) && access.writes()) {
            me.key = (int) access.after();
            me.hasReadTheCounter = false;
        } else if (access.field().equals(TABLE_LOCK) && access.writes()) {
            inTable = access.after() == 0 ? 0 : access.thread();
        } else if (access.field().equals(TABLE) && access.thread() == inTable) {
            table(me, access, out);
        } else if (access.field().equals(MEMBERS)
                && me.scans
                && !access.plain()
                && access.index() < Margins.REFERENCES) {
            endVisit(me, access, out);
            me.visiting = access.index() + 1;
        } else if (access.field().equals(WORDS) && !access.plain()) {
            if (access.index() >= Margins.LONGS) {
                slot(me, access, out);
            } else {
                classWord(me, access, out);
            }
        }
    }

    private void classWord(Backend me, Access access, Consumer<Observation> out) {
        long array = access.object();
        if (counter == 0 || array == counter) {
            counter = array;
            counter(me, access, out);
        } else if (array == filter || (array != registry && filter == 0 && (me.scans || registry != 0))) {
            filter = array;
            filter(me, access, out);
        } else {
            registry = array;
            registry(me, access, out);
        }
    }

    private void counter(Backend me, Access access, Consumer<Observation> out) {
        int count = (int) access.after();
        String steps;
        if (access.writes()) {
            me.scans = count > (int) access.before();
            me.hasReadTheRegistry = false;
            steps = (me.scans ? "raise" : "lower") + (me.key == 0 ? "" : "ForOther");
        } else {
            steps = me.hasReadTheCounter ? "checkAgain" : "askWeak";
            me.hasReadTheCounter = true;
        }
        out.accept((access.writes() || me.key == 0 ? access.is(steps) : access.isNoStep())
                .leaving("(count t: raised[t]) + (count t: raisedForOther[t])", count));
    }

    private void filter(Backend me, Access access, Consumer<Observation> out) {
        boolean marked = (access.after() & MARK) == MARK;
        Observation step = access.isNoStep();
        if (me.scans && access.writes()) {
            endVisit(me, access, out);
            me.scans = false;
            step = access.is("resetTheFilter");
        } else if (me.scans) {
            long own = Registry.markOf(me.key / 2);
            me.scans = (access.after() & own) == own;
            step = access.is(me.scans || me.key == 0 ? "askTheFilter" : "skipTheScan");
        } else if (marked && (me.key == 0 || (access.before() & MARK) != MARK)) {
            // After a compare-and-set that fails, it reads the mark a second time.
            String steps = me.key == 0 ? "registerHash" : "coverTheHash";
            step = access.writes() ? access.is(steps) : access.mayBe(steps);
        }
        out.accept(step.leaving("inFilter", marked));
    }

    private void registry(Backend me, Access access, Consumer<Observation> out) {
        if (me.scans) {
            endVisit(me, access, out);
            for (int other = 1; other < backends.size(); other++) {
                if (access.clears(bitOf(other))) {
                    out.accept(access.is("deregister").with(other));
                } else if (!me.hasReadTheRegistry && (access.after() & bitOf(other)) == 0) {
                    out.accept(access.is("passOver").with(other));
                }
            }
            me.hasReadTheRegistry = true;
        } else if ((access.after() & bitOf(access.thread())) != 0 && (me.key == 0 || access.writes())) {
            out.accept(access.is(me.key == 0 ? "register" : "registerForOther"));
        }
        out.accept(access.isNoStep().leaving("count t: registered[t]", Long.bitCount(access.after())));
    }

    private void slot(Backend me, Access access, Consumer<Observation> out) {
        boolean hasAMode = (access.after() & Modes.WEAK) != 0;
        if (me.scans) {
            // The visit counts from the first moment at which the slot is seen, or made, to be free of key 0.
            if (me.visiting != 0
                    && (backends.get(me.visiting).keyInSlot != 0 || (access.after() & (Modes.WEAK | CLAIMED)) == 0)) {
                endVisit(me, access, out);
            }
        } else if (access.writes()) {
            me.keyInSlot = access.sets(CLAIMED) ? me.key : me.keyInSlot;
            if (me.keyInSlot == 0) {
                String steps =
                        access.sets(CLAIMED) ? "claim" : access.clears(CLAIMED) ? "addTheMode backOut" : "unlockWeak";
                out.accept(access.is(steps).leaving("inSlot", hasAMode));
            }
        }
    }

    private static void endVisit(Backend me, Access access, Consumer<Observation> out) {
        if (me.visiting != 0) {
            out.accept(access.is("visit visitForOther").with(me.visiting));
            me.visiting = 0;
        }
    }

    private static void table(Backend me, Access access, Consumer<Observation> out) {
        if (access.before() == access.after() || access.index() % KEYS != 0) {
            return;
        }
        if (me.scans) {
            out.accept(access.isNoStep().leaving("weakInTable[t" + (access.index() / KEYS + 1) + "]", true));
        } else if (access.clears(Modes.WEAK)) {
            out.accept(access.is("unlockWeak"));
            out.accept(access.is("releaseWeak"));
        } else {
            out.accept(access.is(
                    access.sets(Modes.WEAK) ? "getWeak" : access.sets(Modes.STRONG) ? "getStrong" : "releaseStrong"));
        }
    }

    private static long bitOf(int thread) {
        return 1L << (thread - 1);
    }
}
