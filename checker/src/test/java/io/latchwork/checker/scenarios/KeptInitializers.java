package io.latchwork.checker.scenarios;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** An initializer runs once, and yet every execution finds its classes as if it had just run. */
final class KeptInitializers {

    static final class Registry {
        static final List<Object> ITEMS = new ArrayList<>(List.of("first"));
        static final int[] COUNTS = {1};
        static final Lock LOCK = new ReentrantLock();
        static int number = 1;

        private Registry() {}
    }

    static final class Plugin {
        static {
            Registry.ITEMS.add("plugin");
        }

        static int size() {
            return Registry.ITEMS.size();
        }

        private Plugin() {}
    }

    static final class Text {
        static final StringBuilder ALL = new StringBuilder("a");

        private Text() {}
    }

    static final class Prober {
        static final boolean HAS_SETTINGS = Files.exists(Path.of("/etc"));
        static final LongAdder TICKS = new LongAdder();

        static {
            for (int i = 0; i < 30_000; i++) {
                TICKS.increment();
            }
        }

        private Prober() {}
    }

    @Expect(outcomes = "false 30000")
    public static class LongAndCuriousInitializer extends Scenario {
        @Override
        public Object call() {
            return Prober.HAS_SETTINGS + " " + Prober.TICKS;
        }
    }

    static final class Holder {
        static Object value;

        private Holder() {}
    }

    static final class Copier {
        static final Object COPY = Holder.value;

        private Copier() {}
    }

    @Expect(
            when = "early",
            outcomes = {"2 2 3"})
    @Expect(
            when = "late",
            outcomes = {"2 2 3"})
    public static class ChangesArePutBack extends Scenario {
        final AtomicInteger order = new AtomicInteger();

        public ChangesArePutBack(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            if (is("early")) {
                check(Registry.number == 1, "changed");
            }
            Task task = () -> {
                order.incrementAndGet();
                Registry.LOCK.lock();
                try {
                    if (Registry.number == 1) {
                        Registry.number++;
                        Registry.COUNTS[0]++;
                    }
                    Registry.ITEMS.add("more");
                } finally {
                    Registry.LOCK.unlock();
                }
            };
            inParallel(task, task, order::incrementAndGet);
            return Registry.number + " " + Registry.COUNTS[0] + " " + Registry.ITEMS.size();
        }
    }

    @Expect(
            when = "registry",
            outcomes = {"1 2 2"})
    @Expect(
            when = "text",
            outcomes = {"abc", "acb"})
    @Expect(
            when = "copy",
            outcomes = {"true"})
    public static class OneInitializerChangesAnother extends Scenario {
        final AtomicInteger order = new AtomicInteger();

        public OneInitializerChangesAnother(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Holder.value = this;
            int before = Registry.ITEMS.size();
            int after = Plugin.size();
            check(Text.ALL.length() == 1 && Copier.COPY != null, "changed");
            inParallel(() -> append("b"), () -> append("c"));
            return is("text")
                    ? Text.ALL
                    : is("copy") ? (Object) (Copier.COPY == this) : before + " " + after + " " + Plugin.size();
        }

        private synchronized void append(String more) {
            if (is("text")) {
                Text.ALL.append(more);
            }
            order.incrementAndGet();
        }
    }
}
