package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;
import static io.latchwork.checker.Verdict.INCOMPLETE;

import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;

/** What a plain access may see once races are no failure. */
final class ToleratedRaces {
    @Expect(
            when = "plain",
            toleratesRaces = true,
            outcomes = {"00", "01", "10", "11"},
            says = "races seen on ReadsNeedNotAgree.x")
    @Expect(
            when = "fence",
            toleratesRaces = true,
            outcomes = {"00", "01", "11"})
    public static class ReadsNeedNotAgree extends Scenario {
        int x;
        String seen;

        public ReadsNeedNotAgree(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> x = 1, () -> {
                int first = x;
                if (is("fence")) {
                    VarHandle.acquireFence();
                }
                seen = first + "" + x;
            });
            return seen;
        }
    }

    @Expect(
            when = "plain",
            toleratesRaces = true,
            outcomes = {"-1", "0", "1"})
    @Expect(
            when = "fences",
            toleratesRaces = true,
            outcomes = {"-1", "1"})
    public static class Message extends Scenario {
        int data;
        boolean ready;
        int seen;

        public Message(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        data = 1;
                        if (is("fences")) {
                            VarHandle.releaseFence();
                        }
                        ready = true;
                    },
                    () -> {
                        boolean isReady = ready;
                        if (is("fences")) {
                            VarHandle.acquireFence();
                        }
                        seen = isReady ? data : -1;
                    });
            return seen;
        }
    }

    @Expect(
            when = "plain",
            toleratesRaces = true,
            outcomes = {"00", "01", "10", "11"})
    @Expect(
            when = "fences",
            toleratesRaces = true,
            outcomes = {"01", "10", "11"})
    public static class StoreBuffer extends Scenario {
        int x;
        int y;
        int a;
        int b;

        public StoreBuffer(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        x = 1;
                        fence();
                        a = y;
                    },
                    () -> {
                        y = 1;
                        fence();
                        b = x;
                    });
            return a + "" + b;
        }

        private void fence() {
            if (is("fences")) {
                VarHandle.fullFence();
            }
        }
    }

    @Expect(
            toleratesRaces = true,
            outcomes = {"11", "12", "21", "22"})
    public static class EachSeesTheOthersWrite extends Scenario {
        int x;
        int a;
        int b;

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        x = 1;
                        a = x;
                    },
                    () -> {
                        x = 2;
                        b = x;
                    });
            return a + "" + b;
        }
    }

    @Expect(
            toleratesRaces = true,
            outcomes = {"2", "3"})
    public static class HappensBeforeHides extends Scenario {
        final int[] slot = new int[1];
        int seen;

        @Override
        public Object call() throws Exception {
            slot[0] = 1;
            Thread other = start(() -> slot[0] = 3);
            slot[0] = 2;
            inParallel(() -> seen = slot[0]);
            other.join();
            return seen;
        }
    }

    @Expect(
            toleratesRaces = true,
            outcomes = {"-1", "0", "7"})
    public static class RecordThatEscapesItsConstructor extends Scenario {
        record Early(int value) {
            static Early last;

            @SuppressWarnings("StaticAssignmentInConstructor")
            Early(int value) {
                this.value = value;
                last = this;
            }
        }

        int seen;

        @Override
        public Object call() throws Exception {
            inParallel(() -> check(new Early(7).value == 7, "its own write"), () -> {
                Early early = Early.last;
                seen = early == null ? -1 : early.value;
            });
            return seen;
        }
    }

    @Expect(
            when = "clone",
            toleratesRaces = true,
            outcomes = {"empty", "filled", "none"})
    @Expect(
            when = "text",
            toleratesRaces = true,
            outcomes = {"empty", "filled", "none"})
    @Expect(
            when = "rows",
            toleratesRaces = true,
            outcomes = {"empty", "filled", "none"})
    @Expect(
            when = "reference",
            toleratesRaces = true,
            outcomes = {"empty", "filled", "none"})
    public static class MadeByTheJdk extends Scenario {
        final int[] original = {1};
        Object made;
        String seen;

        public MadeByTheJdk(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> made = switch (variant) {
                        case "clone" -> original.clone();
                        case "text" -> "a".toCharArray();
                        case "rows" -> new int[1][1];
                        default -> new WeakReference<>(this);
                    },
                    () -> {
                        Object got = made;
                        seen = got == null ? "none" : isEmpty(got) ? "empty" : "filled";
                    });
            return seen;
        }

        private static boolean isEmpty(Object made) {
            Object first = made instanceof WeakReference<?> weak ? weak.get() : Array.get(made, 0);
            return first == null || first.equals(0) || first.equals('\0');
        }
    }

    @Expect(
            toleratesRaces = true,
            outcomes = {"1", "2"})
    public static class LostUpdate extends Scenario {
        int count;

        @Override
        public Object call() throws Exception {
            inParallel(() -> count++, () -> count++);
            return count;
        }
    }

    @Expect(
            when = "final",
            toleratesRaces = true,
            outcomes = {"-1", "7"})
    @Expect(
            when = "not final",
            toleratesRaces = true,
            outcomes = {"-1", "0", "7"})
    public static class Publication extends Scenario {
        static final class Box {
            int value;

            Box(int value) {
                this.value = value;
            }
        }

        record Frozen(Box box) {}

        Box box;
        Frozen frozen;
        int seen;

        public Publication(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        box = new Box(7);
                        frozen = new Frozen(new Box(7));
                    },
                    () -> {
                        Box loose = box;
                        seen = loose == null ? -1 : loose.value;
                        Frozen held = frozen;
                        if (is("final")) {
                            seen = held == null ? -1 : held.box.value;
                        }
                    });
            return seen;
        }
    }

    @Expect(when = "bare", toleratesRaces = true, verdict = FAILED, says = "livelock")
    @Expect(when = "yield", toleratesRaces = true, verdict = FAILED, says = "livelock")
    @Expect(
            when = "fence",
            toleratesRaces = true,
            outcomes = {"done"})
    @Expect(
            when = "volatile",
            toleratesRaces = true,
            outcomes = {"done"})
    public static class Spin extends Scenario {
        boolean stop;
        volatile int other;

        public Spin(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            boolean yields = is("yield");
            boolean fences = is("fence");
            boolean synchronizes = is("volatile");
            inParallel(() -> stop = true, () -> {
                while (!stop) {
                    if (yields) {
                        Thread.onSpinWait();
                    } else if (fences) {
                        VarHandle.acquireFence();
                    } else if (synchronizes) {
                        check(other == 0, "nobody writes it");
                    }
                }
            });
            return "done";
        }
    }

    @Expect(
            toleratesRaces = true,
            outcomes = {"[0, 0]", "[0, 2]", "[1, 0]", "[1, 2]"})
    public static class CopyOfARacingArray extends Scenario {
        final int[] slots = new int[2];
        int[] copy;

        @Override
        public Object call() throws Exception {
            inParallel(
                    () -> {
                        slots[0] = 1;
                        slots[1] = 2;
                    },
                    () -> copy = slots.clone());
            return copy;
        }
    }

    @Expect(toleratesRaces = true, verdict = INCOMPLETE, says = "cannot tolerate the race on StringBuilder")
    public static class InsideTheJdk extends Scenario {
        final StringBuilder text = new StringBuilder();

        @Override
        public Object call() throws Exception {
            inParallel(() -> text.append(1), () -> text.append(2));
            return text;
        }
    }
}
