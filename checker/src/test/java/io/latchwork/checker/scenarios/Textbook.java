package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Classic algorithms, each in a broken and a fixed form. */
@SuppressWarnings("all")
final class Textbook {
    private Textbook() {}

    @Expect(when = "broken", verdict = FAILED, says = "lost update")
    @Expect(when = "fixed", outcomes = "2")
    public static class Counter extends Scenario {
        final AtomicInteger count = new AtomicInteger();

        public Counter(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Task increment = is("fixed") ? count::incrementAndGet : () -> count.set(count.get() + 1);
            inParallel(increment, increment);
            check(count.get() == 2, "lost update");
            return count;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"data race on MessagePassing.data", "write", "read", "RACE", "Textbook.java:"})
    @Expect(
            when = "fixed",
            outcomes = {"0", "42"})
    public static class MessagePassing extends Scenario {
        final AtomicBoolean ready = new AtomicBoolean();
        int data;
        int seen;

        public MessagePassing(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        data = 42;
                        if (is("fixed")) {
                            ready.setRelease(true);
                        } else {
                            ready.setOpaque(true);
                        }
                    },
                    () -> seen = ready.getAcquire() ? data : 0);
            return seen;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"both went in", "STALE: sees the initial value"})
    @Expect(
            when = "fixed",
            outcomes = {"0", "1"})
    public static class StoreBuffering extends Scenario {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        final int[] entered = new int[2];

        void enter(int me) {
            wants.setRelease(me, 1);
            if (is("fixed")) {
                VarHandle.fullFence();
            }
            entered[me] = 1 - wants.getAcquire(1 - me);
        }

        public StoreBuffering(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> enter(0), () -> enter(1));
            check(entered[0] + entered[1] < 2, "both went in");
            return entered[0] + entered[1];
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on Peterson.count")
    @Expect(when = "fixed", outcomes = "2")
    public static class Peterson extends Scenario {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        volatile int turn;
        int count;

        void increment(int me) {
            if (is("fixed")) {
                wants.set(me, 1);
            } else {
                wants.setRelease(me, 1);
            }
            turn = 1 - me;
            while (wants.get(1 - me) == 1 && turn != me) {
                Thread.onSpinWait();
            }
            count++;
            wants.set(me, 0);
        }

        public Peterson(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> increment(0), () -> increment(1));
            return count;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on Dekker.count")
    @Expect(when = "fixed", outcomes = "3")
    public static class Dekker extends Scenario {
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        volatile int turn;
        int count;

        void increment(int me) {
            wants.set(me, 1);
            while (wants.get(1 - me) == 1) {
                if (turn != me) {
                    wants.set(me, 0);
                    while (turn != me) {
                        Thread.onSpinWait();
                    }
                    if (is("fixed")) {
                        wants.set(me, 1);
                    }
                }
            }
            count++;
            turn = 1 - me;
            wants.set(me, 0);
        }

        public Dekker(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        increment(0);
                        increment(0);
                    },
                    () -> increment(1));
            return count;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on DoubleCheckedLocking.unsafe")
    @Expect(when = "fixed", outcomes = "7")
    public static class DoubleCheckedLocking extends Scenario {
        static class Settings {
            int size = 7;
        }

        Settings unsafe;
        volatile Settings safe;

        Settings peek() {
            return is("fixed") ? safe : unsafe;
        }

        Settings get() {
            if (peek() == null) {
                synchronized (this) {
                    if (peek() == null) {
                        unsafe = new Settings();
                        safe = unsafe;
                    }
                }
            }
            return peek();
        }

        public DoubleCheckedLocking(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Task use = () -> check(get().size == 7, "half built");
            inParallel(use, use);
            return get().size;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on SpinLock.count")
    @Expect(when = "fixed", outcomes = "3")
    public static class SpinLock extends Scenario {
        final AtomicBoolean held = new AtomicBoolean();
        int count;

        void increment() {
            while (held.getAndSet(true)) {
                Thread.onSpinWait();
            }
            count++;
            if (is("fixed")) {
                held.setRelease(false);
            } else {
                held.setOpaque(false);
            }
        }

        public SpinLock(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment, this::increment);
            return count;
        }
    }

    @Expect(when = "broken", verdict = FAILED)
    @Expect(when = "fixed", outcomes = "3")
    public static class TicketLock extends Scenario {
        final AtomicInteger next = new AtomicInteger();
        final AtomicInteger serving = new AtomicInteger();
        int count;

        void increment() {
            int ticket = is("fixed") ? next.getAndIncrement() : next.get();
            if (is("broken")) {
                next.set(ticket + 1);
            }
            while (serving.getAcquire() != ticket) {
                Thread.onSpinWait();
            }
            count++;
            serving.setRelease(ticket + 1);
        }

        public TicketLock(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment, this::increment);
            return count;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"livelock", "spins for ever on Node#"})
    @Expect(when = "fixed", outcomes = "2")
    public static class McsLock extends Scenario {
        static class Node {
            volatile Node next;
            volatile boolean waiting = true;
        }

        final AtomicReference<Node> tail = new AtomicReference<>();
        int count;

        void increment() {
            Node me = new Node();
            Node before = tail.getAndSet(me);
            if (before != null) {
                before.next = me;
                while (me.waiting) {
                    Thread.onSpinWait();
                }
            }
            count++;
            if (me.next == null && (tail.compareAndSet(me, null) || is("broken"))) {
                return;
            }
            while (me.next == null) {
                Thread.onSpinWait();
            }
            me.next.waiting = false;
        }

        public McsLock(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::increment, this::increment);
            return count;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "torn")
    @Expect(
            when = "fixed",
            outcomes = {"0", "1"})
    public static class SeqLock extends Scenario {
        final AtomicInteger version = new AtomicInteger();
        final AtomicIntegerArray pair = new AtomicIntegerArray(2);

        public SeqLock(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Thread writer = start(() -> {
                version.setOpaque(1);
                VarHandle.releaseFence();
                pair.setOpaque(0, 1);
                pair.setOpaque(1, 1);
                version.setRelease(2);
            });
            while (true) {
                int before = version.getAcquire();
                int first = pair.getOpaque(0);
                int second = pair.getOpaque(1);
                if (is("fixed")) {
                    VarHandle.acquireFence();
                }
                if (before % 2 == 0 && version.getOpaque() == before) {
                    check(first == second, "torn");
                    writer.join();
                    return first;
                }
            }
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on int[] element slot[0]")
    @Expect(when = "fixed", outcomes = "12")
    public static class RingBuffer extends Scenario {
        final int[] slot = new int[1];
        final AtomicLong head = new AtomicLong();
        final AtomicLong tail = new AtomicLong();
        int taken;

        void put(int value) {
            long at = tail.getPlain();
            while (at - head.getAcquire() == slot.length) {
                Thread.yield();
            }
            slot[0] = value;
            tail.setRelease(at + 1);
        }

        int take() {
            long at = head.getPlain();
            while (tail.getAcquire() == at) {
                Thread.yield();
            }
            int value = slot[0];
            if (is("fixed")) {
                head.setRelease(at + 1);
            } else {
                head.setOpaque(at + 1);
            }
            return value;
        }

        public RingBuffer(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        put(1);
                        put(2);
                    },
                    () -> taken = take() * 10 + take());
            return taken;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "ABA")
    @Expect(when = "fixed")
    public static class TreiberStack extends Scenario {
        static class Node {
            volatile Node next;
        }

        final AtomicReference<Node> top = new AtomicReference<>();

        void push(Node node) {
            do {
                node.next = top.get();
            } while (!top.compareAndSet(node.next, node));
        }

        Node pop() {
            Node node;
            do {
                node = top.get();
            } while (node != null && !top.compareAndSet(node, node.next));
            return node;
        }

        public TreiberStack(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            push(new Node());
            push(new Node());
            Node[] kept = new Node[2];
            inParallel(() -> kept[0] = pop(), () -> {
                Node first = pop();
                kept[1] = pop();
                push(is("fixed") ? new Node() : first);
            });
            check(kept[1] == null || top.get() != kept[1], "ABA brought back a popped node");
            return "ok";
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"deadlock", "Thread-0 waits to lock forks[", "which Thread-1 holds"})
    @Expect(when = "fixed", outcomes = "3")
    public static class Philosophers extends Scenario {
        final Object[] forks = {new Object(), new Object(), new Object()};
        final AtomicInteger meals = new AtomicInteger();

        void eat(int left, int right) {
            synchronized (forks[left]) {
                synchronized (forks[right]) {
                    meals.incrementAndGet();
                }
            }
        }

        public Philosophers(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> eat(0, 1), () -> eat(1, 2), is("fixed") ? () -> eat(0, 2) : () -> eat(2, 0));
            return meals;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"woke too soon", "wait (spurious)"})
    @Expect(when = "fixed", outcomes = "true")
    public static class WaitInALoop extends Scenario {
        boolean ready;

        synchronized void await() throws InterruptedException {
            if (!ready) {
                wait();
            }
            while (is("fixed") && !ready) {
                wait();
            }
            check(ready, "woke too soon");
        }

        synchronized void open() {
            ready = true;
            notifyAll();
        }

        public WaitInALoop(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::await, this::open);
            return ready;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"deadlock", "waits to be notified"})
    @Expect(when = "fixed", outcomes = "false")
    public static class BoundedBuffer extends Scenario {
        boolean full;

        synchronized void flip(boolean from) throws InterruptedException {
            while (full != from) {
                wait();
            }
            full = !from;
            if (is("fixed")) {
                notifyAll();
            } else {
                notify();
            }
        }

        public BoundedBuffer(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> flip(true), () -> flip(true), () -> {
                flip(false);
                flip(false);
            });
            return full;
        }
    }

    @Expect(
            when = "broken",
            verdict = FAILED,
            says = {"deadlock", "is parked on this"})
    @Expect(when = "fixed", outcomes = "true")
    public static class Gate extends Scenario {
        volatile Thread waiter;
        volatile boolean open;

        void await() {
            if (!open) {
                waiter = Thread.currentThread();
                if (is("broken")) {
                    LockSupport.park(this);
                }
                while (!open) {
                    LockSupport.park(this);
                }
            }
        }

        public Gate(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::await, () -> {
                open = true;
                LockSupport.unpark(waiter);
            });
            return open;
        }
    }

    @Expect(when = "broken", verdict = FAILED, says = "data race on ReferenceCount.payload")
    @Expect(when = "fixed", outcomes = "0")
    public static class ReferenceCount extends Scenario {
        static final VarHandle REFERENCES = handle(ReferenceCount.class, "references", int.class);
        int references = 2;
        int payload = 1;

        void useAndDrop() {
            check(payload == 1, "used after it was freed");
            if ((int) REFERENCES.getAndAddRelease(this, -1) == 1) {
                if (is("fixed")) {
                    VarHandle.acquireFence();
                }
                payload = 0;
            }
        }

        public ReferenceCount(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(this::useAndDrop, this::useAndDrop);
            return payload;
        }
    }
}
