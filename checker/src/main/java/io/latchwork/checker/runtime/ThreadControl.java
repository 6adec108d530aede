package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What other threads can do to a thread and see of it: its life, its permit and its interrupt flag. */
public final class ThreadControl implements ThreadFacts, Named {
    private static final long MAIN_THREAD = 0x6D61_696EL;
    private static final long MAIN_NUMBER = 1;

    /** Leaves room in one counter for two numbers: that of all threads, and that of those with a default name. */
    private static final long ONE_UNNAMED = 1L << 32;

    /** A loop that keeps being left permits must still come to an end. */
    private static final int MAX_STRAY_PERMITS = 2;

    private final long nameInSteps;
    private final long number;
    final Cell interruptFlag;
    private final Cell started;
    private final Cell ended;
    private final Cell permit;

    public final ThreadSetting name;
    public final ThreadSetting daemon;
    public final ThreadSetting priority;
    public final ThreadSetting handler;
    public final ThreadSetting contextLoader;

    /** The inheritable thread locals that it has used. Only its creator, and then the thread itself, uses this. */
    public final List<Object> inheritable = new ArrayList<>();

    /** Set once, before any other thread can have this. */
    private Monitors.@Nullable OfThread facade;

    // Only the thread itself uses these, so they need no cells.
    private final IdentityHashMap<Object, Cell> threadLocals = new IdentityHashMap<>(2);
    private final Set<ThreadControl> knownToHaveStarted = new HashSet<>();
    private @Nullable Object blocker;
    private int strayPermits;

    private ThreadControl(Strand creator, long number, String name, boolean daemon, int priority, Origin origin) {
        Shadows shadows = creator.run.shadows();
        this.nameInSteps = origin.name();
        this.number = number;
        started = shadows.filled(flag("started", Variable.Role.ORDINARY, origin), number == MAIN_NUMBER);
        ended = flag("ended", Variable.Role.ORDINARY, origin);
        permit = flag("permit", Variable.Role.ORDINARY, origin);
        interruptFlag = flag("interrupt flag", Variable.Role.INTERRUPT_FLAG, origin);
        this.name = setting(shadows, "name", ValueType.REFERENCE, name, Mode.VOLATILE, origin);
        this.daemon = setting(shadows, "daemon", ValueType.BOOLEAN, daemon, Mode.OPAQUE, origin);
        this.priority = setting(shadows, "priority", ValueType.INT, priority, Mode.OPAQUE, origin);
        this.handler = setting(shadows, "handler", ValueType.REFERENCE, null, Mode.VOLATILE, origin);
        this.contextLoader = setting(
                shadows,
                "context class loader",
                ValueType.REFERENCE,
                creator.program().loader(),
                Mode.OPAQUE,
                origin);
    }

    /** Without a name, it gets the JDK's default. */
    public static ThreadControl ofNewThread(@Nullable String name, boolean daemon, int priority) {
        Strand creator = Strand.current();
        creator.noteEffect();
        long before = creator.perform(
                Operation.NUMBER,
                creator.run.classes().global("thread number"),
                Mode.OPAQUE,
                0,
                name == null ? ONE_UNNAMED + 1 : 1);
        String given = name != null ? name : "Thread-" + before / ONE_UNNAMED;
        return new ThreadControl(
                creator, before % ONE_UNNAMED + MAIN_NUMBER + 1, given, daemon, priority, creator.nextOrigin(null));
    }

    /** That of the calling thread. */
    public static ThreadControl current() {
        Strand strand = Strand.current();
        strand.noteThatItsIdentityMatters();
        return of(strand);
    }

    static ThreadControl of(Strand strand) {
        if (strand.control instanceof ThreadControl control) {
            return control;
        }
        ThreadControl main = new ThreadControl(
                strand, MAIN_NUMBER, "main", false, Thread.NORM_PRIORITY, Origin.unknown(MAIN_THREAD));
        strand.control = main;
        if (strand.run.trace() != null) {
            strand.run.trace().isMain(main);
        }
        return main;
    }

    @Override
    public long nameInSteps() {
        return nameInSteps;
    }

    @Override
    public String nameForReport() {
        String given = String.valueOf(name.latest());
        return given.isEmpty() ? "Thread#" + number : given;
    }

    @Override
    public @Nullable Object blocker() {
        return blocker;
    }

    /** Positive, and unique in the execution. */
    public long number() {
        return number;
    }

    public boolean isDaemon() {
        return Objects.equals(daemon.get(), true);
    }

    /** The object that checked code knows the thread as. */
    public Monitors.@Nullable OfThread facade() {
        return facade;
    }

    public void setFacade(Monitors.OfThread thread) {
        facade = thread;
    }

    /** This thread's copy of a thread-local variable, which starts as {@code unset}. */
    public Cell threadLocal(Object key, Object unset) {
        Strand strand = Strand.current();
        Origin origin = Origin.unknown(
                Bits.mix(nameInSteps, Heap.shadow(strand, key).origin.name()));
        return threadLocals.computeIfAbsent(
                key,
                first -> strand.run
                        .shadows()
                        .filled(
                                Cell.modelling(key, "value", ValueType.REFERENCE, Variable.Role.ORDINARY, origin),
                                unset));
    }

    /** The task must call {@link #end} last. */
    public void start(Runnable task) {
        Strand parent = Strand.current();
        parent.stopBeingAlone();
        if (parent.perform(Operation.START, started, Mode.SYNC_RELEASE, 0, 1) != 0) {
            throw new IllegalThreadStateException(name.get() + " has already been started");
        }
        of(parent).knownToHaveStarted.add(this);
        name.get(); // the step that starts it carries its name, and so must depend on that
        parent.spawn(this, isDaemon(), () -> {
            task.run();
            return null;
        });
    }

    /** Called by the thread itself. */
    public void end() {
        Strand.current().perform(Operation.END, ended, Mode.SYNC_RELEASE, 0, 1);
    }

    public boolean hasStarted() {
        ThreadControl caller = current();
        if (caller == this || number == MAIN_NUMBER || caller.knownToHaveStarted.contains(this)) {
            return true;
        }
        boolean seen = Strand.current().perform(Operation.READ, started, Mode.SYNC_ONLY, 0, 0) != 0;
        return seen && caller.knownToHaveStarted.add(this);
    }

    /** NEW, RUNNABLE for any live thread, or TERMINATED. */
    public Thread.State state() {
        if (!hasStarted()) {
            return Thread.State.NEW;
        }
        boolean hasEnded = Strand.current().perform(Operation.PROBE, ended, Mode.SYNC_ACQUIRE, 0, 0) != 0;
        return hasEnded ? Thread.State.TERMINATED : Thread.State.RUNNABLE;
    }

    /** What a thread that joins this one waits for, once this has started. */
    public Wait ending(boolean parks) {
        return new Wait(Operation.JOIN, Operation.TRY_JOIN, ended, 1, 0, parks);
    }

    public void interrupt() {
        Strand.current().perform(Operation.INTERRUPT, interruptFlag, Mode.SYNC_RELEASE, 0, 1);
    }

    public boolean isInterrupted() {
        Strand strand = Strand.current();
        boolean isSet = strand.perform(Operation.READ, interruptFlag, Mode.SYNC_ACQUIRE, 0, 0) != 0;
        if (isSet && strand.control != this) {
            noteThatInterruptsAreWatched();
        }
        return isSet;
    }

    public static void noteThatInterruptsAreWatched() {
        Strand.current().require(Fact.of(Fact.Kind.INTERRUPTS_WATCHED));
    }

    /** If not, a wait that an interrupt does not end can leave the flag alone. */
    static boolean interruptsAreWatched() {
        Strand strand = Strand.current();
        return !strand.takesNoSteps() && strand.knows(Fact.of(Fact.Kind.INTERRUPTS_WATCHED));
    }

    /** Sets the flag again as the JDK's locks do, through a method that a subclass may have overridden. */
    void restoreInterrupt() {
        if (facade == null) {
            interrupt();
        } else {
            facade.interrupt();
        }
    }

    /** Called by the thread itself. The JVM's interrupt also unparks, and that permit outlasts the flag. */
    public boolean clearInterrupt() {
        boolean wasSet = Strand.current().perform(Operation.CLEAR, interruptFlag, Mode.SYNC_ACQUIRE, 1, 0) != 0;
        if (wasSet) {
            mayHaveStrayPermit();
        }
        return wasSet;
    }

    public void refuseIfInterrupted() throws InterruptedException {
        if (clearInterrupt()) {
            throw new InterruptedException();
        }
    }

    /** Like the JVM's, it is lost on a thread that has not been started. */
    public void unpark() {
        if (hasStarted()) {
            Strand.current().perform(Operation.UNPARK, permit, Mode.SYNC_RELEASE, 0, 1);
        }
    }

    /** Called by the thread itself. */
    public void park(@Nullable Object reason, long nanos) {
        blocker = reason;
        Strand strand = Strand.current();
        if (strand.knows(Fact.of(Fact.Kind.BLOCKS_IN_STAND_IN))) {
            strand.require(Fact.of(Fact.Kind.PERMITS_MATTER));
        }
        if (VirtualTime.blocks(nanos)) {
            strand.perform(Operation.PARK, permit, Mode.SYNC_ACQUIRE, 1, 0, interruptFlag, nanos);
            VirtualTime.expire(strand.way() == Way.TIMEOUT ? nanos : 0);
        } else if (strand.perform(Operation.TIMED_PARK, permit, Mode.SYNC_ACQUIRE, 1, 0) == 0 && !isInterrupted()) {
            VirtualTime.expire(nanos);
        }
    }

    /** Called by the thread itself. */
    public void sleep(long nanos) throws InterruptedException {
        if (VirtualTime.blocks(nanos)) {
            Strand.current().perform(Operation.SLEEP, interruptFlag, Mode.SYNC_ACQUIRE, 1, 0, null, nanos);
        }
        refuseIfInterrupted();
        VirtualTime.expire(nanos);
    }

    /** Whether it can make a difference that the real class parks where its stand-in blocks. */
    static boolean permitsMatter() {
        Strand strand = Strand.current();
        if (strand.takesNoSteps() && !strand.alone) {
            return false; // a quiet initializer shares nothing, and so never has to wait
        }
        strand.require(Fact.of(Fact.Kind.BLOCKS_IN_STAND_IN));
        return strand.knows(Fact.of(Fact.Kind.PERMITS_MATTER));
    }

    /** Called by the thread itself, where the real class may have parked it: that can use up a permit, or leave one. */
    void mayHaveParked() {
        if (!permitsMatter()) {
            return;
        }
        Strand strand = Strand.current();
        if (strand.perform(Operation.READ, permit, Mode.SYNC_ONLY, 0, 0) != 0 && strand.choose(2) == 1) {
            strand.perform(Operation.CLEAR, permit, Mode.SYNC_ONLY, 1, 0);
        }
        mayHaveStrayPermit();
    }

    /** Called by the thread itself. A permit that may be there is as good as one more spurious wake-up. */
    public void mayHaveStrayPermit() {
        if (strayPermits < MAX_STRAY_PERMITS) {
            strayPermits++;
            Strand.current().tell(Operation.GAIN_WAKE_UP, 0, null);
        }
    }

    private Cell flag(String what, Variable.Role role, Origin origin) {
        return Cell.modelling(this, what, ValueType.BOOLEAN, role, origin);
    }

    private ThreadSetting setting(
            Shadows shadows, String what, ValueType type, @Nullable Object value, Mode mode, Origin origin) {
        return new ThreadSetting(
                shadows.filled(Cell.modelling(this, what, type, Variable.Role.ORDINARY, origin), value), mode);
    }
}
