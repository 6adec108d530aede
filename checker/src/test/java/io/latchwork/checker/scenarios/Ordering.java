package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Where Java promises less than RC11 does: release sequences, the two weaker fences and final fields. */
@SuppressWarnings("all")
final class Ordering {
    private Ordering() {}

    @Expect(when = "store", verdict = FAILED, says = "data race on ReleaseSequence.item")
    @Expect(
            when = "update",
            outcomes = {"7", "early"})
    public static class ReleaseSequence extends Scenario {
        final AtomicInteger top = new AtomicInteger();
        int item;

        public ReleaseSequence(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            start(() -> {
                item = 7;
                top.setRelease(1);
                if (is("store")) {
                    top.setOpaque(2);
                } else {
                    top.compareAndExchangeAcquire(1, 2);
                }
            });
            return top.getAcquire() == 2 ? item : "early";
        }
    }

    /** A variant is the sender's access and fence, and then the receiver's fence and access. */
    @Expect(when = "write storeStore loadLoad read")
    @Expect(when = "write storeStore acquire read")
    @Expect(when = "write storeStore acquire write")
    @Expect(when = "write release loadLoad read")
    @Expect(when = "read release acquire write")
    @Expect(when = "read storeStore acquire write", verdict = FAILED, says = "data race")
    @Expect(when = "read release loadLoad write", verdict = FAILED, says = "data race")
    @Expect(when = "write release loadLoad write", verdict = FAILED, says = "data race")
    @Expect(when = "write loadLoad acquire read", verdict = FAILED, says = "data race")
    @Expect(when = "write release storeStore read", verdict = FAILED, says = "data race")
    public static class HalfFences extends Scenario {
        final AtomicBoolean sent = new AtomicBoolean();
        int data;

        public HalfFences(String... variant) {
            super(variant);
        }

        void act(String what) {
            switch (what) {
                case "read" -> check(data < 2, "impossible");
                case "write" -> data = 1;
                case "storeStore" -> VarHandle.storeStoreFence();
                case "loadLoad" -> VarHandle.loadLoadFence();
                case "release" -> VarHandle.releaseFence();
                default -> VarHandle.acquireFence();
            }
        }

        @Override
        public Object call() {
            String[] words = variant.split(" ");
            start(() -> {
                act(words[0]);
                act(words[1]);
                sent.setOpaque(true);
            });
            if (sent.getOpaque()) {
                act(words[2]);
                act(words[3]);
            }
            return "";
        }
    }

    @Expect(
            when = "both",
            outcomes = {"0 0", "0 1", "1 1"})
    @Expect(
            when = "one",
            outcomes = {"0 0", "0 1", "1 0", "1 1"})
    public static class HalfFencesOrderOpaqueAccesses extends Scenario {
        final AtomicInteger first = new AtomicInteger();
        final AtomicInteger second = new AtomicInteger();

        public HalfFencesOrderOpaqueAccesses(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            start(() -> {
                first.setOpaque(1);
                VarHandle.storeStoreFence();
                second.setOpaque(1);
            });
            int later = second.getOpaque();
            if (is("both")) {
                VarHandle.loadLoadFence();
            }
            return later + " " + first.getOpaque();
        }
    }

    @Expect(
            when = "published",
            outcomes = {"7", "none"})
    @Expect(
            when = "passed on",
            outcomes = {"7", "none"})
    @Expect(when = "leaked", verdict = FAILED, says = "data race on Box.size")
    @Expect(when = "leaked and passed on", verdict = FAILED, says = "data race on Box.size")
    @Expect(when = "leaked, then published", verdict = FAILED, says = "data race on Box.size")
    public static class HowTheReaderCameByIt extends Scenario {
        final AtomicReference<Box> leak = new AtomicReference<>();
        final AtomicReference<Box> published = new AtomicReference<>();
        final AtomicReference<Box> relayed = new AtomicReference<>();
        final AtomicBoolean built = new AtomicBoolean();

        class Box {
            final int size;

            Box() {
                leak.setOpaque(this);
                size = 7;
            }
        }

        public HowTheReaderCameByIt(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            start(() -> {
                published.setOpaque(new Box());
                built.setOpaque(true);
            });
            AtomicReference<Box> source = variant.startsWith("leaked") ? leak : published;
            start(() -> relayed.setOpaque(source.getOpaque()));
            Box box = (variant.endsWith("passed on") ? relayed : source).getOpaque();
            if (box != null && variant.endsWith("then published")) {
                box = published.getOpaque();
            }
            return box != null && built.getOpaque() ? box.size : "none";
        }
    }

    @Expect(
            when = "through the final field",
            outcomes = {"7", "none"})
    @Expect(when = "around it", verdict = FAILED, says = "data race on int[]")
    public static class WhatAFinalFieldLeadsTo extends Scenario {
        record Holder(int[] items) {}

        final AtomicReference<Holder> holder = new AtomicReference<>();
        final AtomicReference<int[]> loose = new AtomicReference<>();

        public WhatAFinalFieldLeadsTo(String... variant) {
            super(variant);
        }

        @Override
        public Object call() {
            start(() -> {
                int[] items = {7};
                holder.setOpaque(new Holder(items));
                loose.setOpaque(items);
            });
            Holder seen = holder.getOpaque();
            int[] items = seen == null ? null : is("around it") ? loose.getOpaque() : seen.items();
            return items == null ? "none" : items[0];
        }
    }
}
