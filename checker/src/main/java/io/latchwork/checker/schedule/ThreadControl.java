package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Request.Fluke;
import io.latchwork.checker.schedule.Request.Timing;
import io.latchwork.checker.schedule.Rule.Answer;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What other threads can do to a thread and see of it: its life, its permit and its interrupt flag. */
public final class ThreadControl {
    private static final Rule SET = seen -> true;
    private static final Rule CLEAR_IF_SET = seen -> isSet(seen) ? (Object) false : Answer.READ_ONLY;
    private static final Rule AWAIT_AND_CLEAR = seen -> isSet(seen) ? (Object) false : Answer.BLOCKED;
    private static final Rule AWAIT_CLEAR = seen -> isSet(seen) ? Answer.BLOCKED : Answer.READ_ONLY;
    private static final Rule AWAIT_END = seen -> seen == Thread.State.RUNNABLE ? Answer.BLOCKED : Answer.READ_ONLY;

    final Cell interruptFlag;
    private final Cell life;
    private final Cell permit;
    private final IdentityHashMap<Object, Cell> threadLocals = new IdentityHashMap<>(2);
    private final long number;
    private String name;
    private boolean daemon;
    private @Nullable Object facade;
    private @Nullable Object blocker;

    private ThreadControl(long number, String name, Thread.State state, Origin origin) {
        this.number = number;
        this.name = name;
        life = Cell.modelling(this, "life", ValueType.REFERENCE, state, origin);
        permit = Cell.modelling(this, "permit", ValueType.BOOLEAN, false, origin);
        interruptFlag = Cell.modelling(this, Cell.INTERRUPT_FLAG, ValueType.BOOLEAN, false, origin);
    }

    public static ThreadControl ofNewThread(String name) {
        Strand creator = Strand.current();
        return new ThreadControl(++creator.execution.threadIds, name, Thread.State.NEW, creator.nextOrigin());
    }

    static ThreadControl ofMainThread() {
        return new ThreadControl(1, "main", Thread.State.RUNNABLE, Origin.UNKNOWN);
    }

    /** Positive, and unique in the execution. */
    public long number() {
        return number;
    }

    /** What it named when it last parked. */
    public @Nullable Object blocker() {
        return blocker;
    }

    public String name() {
        return name;
    }

    public void rename(String newName) {
        name = newName;
    }

    public boolean isDaemon() {
        return daemon;
    }

    public void setDaemon(boolean on) {
        daemon = on;
    }

    /** The object that checked code knows the thread as. */
    public @Nullable Object facade() {
        return facade;
    }

    public void setFacade(Object thread) {
        facade = thread;
    }

    /** This thread's copy of a thread-local variable, which starts as {@code unset}. */
    public Cell threadLocal(Object key, Object unset) {
        return threadLocals.computeIfAbsent(
                key, k -> Cell.modelling(key, "value", ValueType.REFERENCE, unset, Origin.UNKNOWN));
    }

    public void start(Strand.Body body) {
        Strand parent = Strand.current();
        parent.noteThatItsIdentityMatters();
        Rule once = seen -> seen == Thread.State.NEW ? Thread.State.RUNNABLE : Answer.READ_ONLY;
        if (parent.perform(
                        Request.access("start", life, Mode.SYNC_RELEASE, once).withTiming(Timing.SEEN_ONLY_BY_PROBES))
                != Thread.State.NEW) {
            throw new IllegalThreadStateException(name + " has already been started");
        }
        parent.execution.spawn(parent, this, body);
    }

    void end(Strand strand) {
        if (strand.id() != 0) { // the scenario's caller lives on
            strand.perform(Request.access("end", life, Mode.SYNC_RELEASE, seen -> Thread.State.TERMINATED)
                    .withTiming(Timing.SEEN_ONLY_BY_PROBES));
        }
    }

    /** NEW, RUNNABLE for any live thread, or TERMINATED. */
    public Thread.State state() {
        Object seen = Strand.current()
                .perform(Request.access("read", life, Mode.SYNC_ACQUIRE, Rule.READ)
                        .withTiming(Timing.PROBES));
        return (Thread.State) Objects.requireNonNull(seen);
    }

    public boolean join(long nanos) throws InterruptedException {
        ThreadControl self = Strand.current().control();
        if (self.isInterrupted() && state() != Thread.State.RUNNABLE) {
            return true; // join looks at the flag only if it has to wait
        }
        return Waits.interruptibly(
                Request.access("join", life, Mode.SYNC_ACQUIRE, AWAIT_END).withTiming(Timing.SEEN_ONLY_BY_PROBES),
                nanos);
    }

    public void interrupt() {
        Strand.current().perform(Request.access("interrupt", interruptFlag, Mode.SYNC_RELEASE, SET));
    }

    public boolean isInterrupted() {
        return isSet(Strand.current().perform(Request.access("read", interruptFlag, Mode.SYNC_ACQUIRE, Rule.READ)));
    }

    public boolean clearInterrupt() {
        return isSet(Strand.current().perform(Request.access("clear", interruptFlag, Mode.SYNC_ACQUIRE, CLEAR_IF_SET)));
    }

    public void refuseIfInterrupted() throws InterruptedException {
        if (clearInterrupt()) {
            throw new InterruptedException();
        }
    }

    /** Like the JVM's, it is lost on a thread that has not been started. */
    public void unpark() {
        Strand caller = Strand.current();
        if (isKnownToHaveStarted(caller) || state() != Thread.State.NEW) {
            caller.perform(Request.access("unpark", permit, Mode.SYNC_RELEASE, SET));
        }
    }

    /** Called by the thread itself. */
    public void park(@Nullable Object reason, long nanos) {
        blocker = reason;
        Strand strand = Strand.current();
        boolean timed = nanos < VirtualTime.FOREVER;
        Request park = Request.access("park", permit, Mode.SYNC_ACQUIRE, timed ? CLEAR_IF_SET : AWAIT_AND_CLEAR)
                .whenReadOnly(Mode.SYNC_ONLY)
                .orBy(Fluke.WAKE_UP, AWAIT_CLEAR);
        if (!timed) {
            strand.perform(park.orInterruptedBy(interruptFlag));
            return;
        }
        strand.time().beginWait(nanos);
        if (Objects.equals(strand.perform(park), false) && !isInterrupted()) {
            strand.time().expire(nanos);
        }
    }

    /** Called by the thread itself. */
    public void sleep(long nanos) throws InterruptedException {
        Strand strand = Strand.current();
        if (nanos >= VirtualTime.FOREVER) {
            Waits.uninterruptibly("sleep", interruptFlag, seen -> isSet(seen) ? Answer.READ_ONLY : Answer.BLOCKED);
        }
        refuseIfInterrupted();
        strand.time().expire(nanos);
    }

    private boolean isKnownToHaveStarted(Strand caller) {
        if (life.writes().get(0).value() != Thread.State.NEW) {
            return true;
        }
        Event start = life.writes().get(0).updatedBy();
        return start != null && caller.history.knows(start);
    }

    private static boolean isSet(@Nullable Object flag) {
        return flag instanceof Boolean set && set;
    }
}
