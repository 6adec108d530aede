package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.IntSummaryStatistics;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** What the parts of the JDK that are not rewritten do to arrays and objects. */
@SuppressWarnings("all")
final class RealCode {
    private RealCode() {}

    @Expect(when = "interface", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "constructor", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "encoder", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "nested", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "deep equals", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "stream", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "hex", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "other part")
    @Expect(when = "other bounds")
    public static class ArrayRead extends Scenario {

        final byte[] bytes = new byte[2];

        public ArrayRead(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Checksum checksum = new CRC32();
            Object[] nested = {new Object[] {bytes}};
            inParallel(() -> bytes[1] = 1, () -> {
                switch (variant) {
                    case "interface" -> checksum.update(bytes, 1, 1);
                    case "constructor" -> new BigInteger(bytes);
                    case "encoder" -> Base64.getEncoder().encode(bytes);
                    case "nested" -> Arrays.deepToString(nested);
                    case "deep equals" -> Objects.deepEquals(bytes, new byte[2]);
                    case "stream" ->
                        Stream.of(bytes, bytes).map(Arrays::hashCode).toList();
                    case "hex" -> HexFormat.of().formatHex(bytes, 1, 2);
                    case "other part" -> checksum.update(bytes, 0, 1);
                    default -> Arrays.equals(bytes, 0, 1, bytes, 0, 1);
                }
            });
            return "";
        }
    }

    @Expect(when = "same value", verdict = FAILED, says = "data race on char[]")
    @Expect(when = "sort", verdict = FAILED, says = "data race on char[]")
    @Expect(when = "code point", verdict = FAILED, says = "data race on char[]")
    @Expect(when = "other part", outcomes = "ab")
    public static class ArrayFilled extends Scenario {

        final char[] text = {'x', 'b'};

        public ArrayFilled(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> check(text[1] != 0, "cleared"), () -> {
                switch (variant) {
                    case "same value" -> "ab".getChars(1, 2, text, 1);
                    case "sort" -> Arrays.sort(text);
                    case "code point" -> Character.toChars('b', text, 1);
                    default -> new StringBuilder("za").getChars(1, 2, text, 0);
                }
            });
            return new String(text);
        }
    }

    @Expect(when = "kept", verdict = FAILED, says = "data race on String[]")
    @Expect(when = "list", verdict = FAILED, says = "data race on String[]")
    @Expect(when = "generator", verdict = FAILED, says = "data race on String[]")
    @Expect(when = "format", verdict = FAILED, says = "data race on String[]")
    public static class ArrayKeptOrFilledByAStream extends Scenario {

        public ArrayKeptOrFilledByAStream(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            String[] words = {"a", "b"};
            Stream<String> kept = Stream.of(words);
            inParallel(is("list") || is("generator") ? () -> words[1].length() : () -> words[1] = "c", () -> {
                switch (variant) {
                    case "kept" -> kept.toList();
                    case "list" -> Stream.of("a", "b").toList().toArray(words);
                    case "generator" -> Stream.of("a", "b").toArray(size -> words);
                    default -> String.format("%s %s", (Object[]) words);
                }
            });
            return "";
        }
    }

    @Expect(when = "bytes", verdict = FAILED, says = "data race on byte[]")
    @Expect(when = "split", verdict = FAILED, says = "data race on String[]")
    @Expect(when = "rows", verdict = FAILED, says = "data race on int[][]")
    @Expect(when = "reflected rows", verdict = FAILED, says = "data race on int[][]")
    @Expect(when = "clone", verdict = FAILED, says = "data race on Config.limit")
    @Expect(when = "builder", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "matcher", verdict = FAILED, says = "data race on Matcher")
    @Expect(when = "exception", verdict = FAILED, says = "data race on IllegalStateException")
    @Expect(when = "queue", verdict = FAILED, says = "data race on LinkedBlockingQueue")
    @Expect(when = "zeros")
    @Expect(when = "string")
    @Expect(when = "immutable list")
    @Expect(when = "record")
    @Expect(when = "inner object")
    public static class PublishedWithoutRelease extends Scenario {

        static class Config implements Cloneable {
            int limit = 7;

            Config copy() throws CloneNotSupportedException {
                return (Config) clone();
            }
        }

        record Names(List<String> names) {}

        final Config original = new Config();

        Object make() throws Exception {
            return switch (variant) {
                case "bytes" -> "a".getBytes(StandardCharsets.UTF_8);
                case "split" -> "a,b".split(",");
                case "rows" -> new int[1][1];
                case "reflected rows" -> Array.newInstance(int.class, 1, 1);
                case "clone" -> original.copy();
                case "builder" -> new StringBuilder("a");
                case "matcher" -> Pattern.compile("a").matcher("a");
                case "exception" -> new IllegalStateException("a");
                case "queue" -> new LinkedBlockingQueue<String>();
                case "zeros" -> new byte[1];
                case "immutable list" -> List.of(new StringBuilder("a"));
                case "record" -> new Names(new ArrayList<>(List.of("a")));
                case "inner object" ->
                    new Object() {
                        @Override
                        public String toString() {
                            return variant;
                        }
                    };
                default -> new String(new char[] {'a'});
            };
        }

        public PublishedWithoutRelease(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            AtomicReference<Object> published = new AtomicReference<>();
            start(() -> published.setOpaque(make()));
            Object seen = published.getOpaque();
            if (seen instanceof byte[] bytes) {
                return bytes[0];
            }
            if (seen instanceof Object[] array) {
                return array[0] != null;
            }
            if (seen instanceof BlockingQueue<?> queue) {
                return queue.contains(1);
            }
            return seen instanceof Config config ? config.limit : String.valueOf(seen);
        }
    }

    @Expect(when = "escapes", verdict = FAILED, says = "data race")
    @Expect(when = "starts a thread", outcomes = "7")
    public static class WrittenBeforeSuper extends Scenario {

        abstract class Base {
            Base() throws InterruptedException {
                if (is("escapes")) {
                    published.setOpaque(this);
                } else {
                    inParallel(() -> seen = value());
                }
            }

            abstract int value();
        }

        final AtomicReference<Base> published = new AtomicReference<>();
        int seen;

        void make(int captured) throws InterruptedException {
            new Base() {
                @Override
                int value() {
                    return captured;
                }
            };
        }

        public WrittenBeforeSuper(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            inParallel(() -> make(7), () -> {
                if (published.getOpaque() != null) {
                    published.getOpaque().value();
                }
            });
            return seen;
        }
    }

    @Expect(when = "list", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "stream list", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "optional", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "record", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "format", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "join", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "argument", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "matcher", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "chars", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "compared", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "sorted", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "sorted by key", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "sorted list", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "assertion", verdict = FAILED, says = "data race on StringBuilder")
    @Expect(when = "only stored")
    public static class BuilderReadInside extends Scenario {

        record Holder(StringBuilder text) {}

        public BuilderReadInside(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            StringBuilder text = new StringBuilder("a");
            Matcher matcher = Pattern.compile("a").matcher(text);
            IntStream chars = text.chars();
            inParallel(() -> text.append('b'), () -> {
                switch (variant) {
                    case "list" -> List.of(text).toString();
                    case "stream list" -> Stream.of(text).toList().toString();
                    case "optional" -> String.valueOf(Optional.of(text));
                    case "record" -> new Holder(text).toString();
                    case "format" -> "%s".formatted(text);
                    case "join" -> String.join(",", List.of(text));
                    case "argument" -> "a".contentEquals(text);
                    case "matcher" -> matcher.find();
                    case "chars" -> chars.sum();
                    case "compared" -> new StringBuilder().compareTo(text);
                    case "sorted" -> Stream.of(text, text).sorted().toList();
                    case "sorted by key" -> Stream.of(1, 2).min(Comparator.comparing(number -> text));
                    case "sorted list" -> new LinkedList<>(List.of(text, text)).sort(null);
                    case "assertion" -> new AssertionError(text);
                    default -> Optional.of(Objects.requireNonNull(text)).hashCode();
                }
            });
            return "";
        }
    }

    @Expect(when = "joiner", verdict = FAILED, says = "data race")
    @Expect(when = "statistics", verdict = FAILED, says = "data race")
    @Expect(when = "as a consumer", verdict = FAILED, says = "data race")
    @Expect(when = "subclass", verdict = FAILED, says = "data race")
    @Expect(when = "stream", verdict = FAILED, says = "data race")
    @Expect(when = "list iterator", verdict = FAILED, says = "data race")
    @Expect(when = "queue iterator", verdict = FAILED, says = "data race")
    @Expect(when = "map iterator", verdict = FAILED, says = "data race")
    @Expect(when = "copy-on-write iterator", verdict = FAILED, says = "data race")
    @Expect(when = "blocking iterator", verdict = FAILED, says = "data race")
    public static class SharedButNotThreadSafe extends Scenario {

        Task task() {
            List<Integer> two = List.of(1, 2);
            StringJoiner joiner = new StringJoiner(",");
            IntSummaryStatistics statistics = new IntSummaryStatistics();
            Checksum subclass = new CRC32() {};
            Stream<Integer> stream = two.stream();
            return switch (variant) {
                case "joiner" -> () -> joiner.add("a");
                case "statistics" -> () -> statistics.accept(1);
                case "as a consumer" -> () -> IntStream.of(1).forEach(statistics);
                case "subclass" -> () -> subclass.update(1);
                case "stream" -> stream::sequential;
                case "list iterator" -> two.iterator()::next;
                case "queue iterator" -> new ConcurrentLinkedQueue<>(two).iterator()::next;
                case "map iterator" ->
                    new ConcurrentHashMap<>(Collections.singletonMap(1, 1))
                            .keySet()
                            .iterator()::next;
                case "copy-on-write iterator" -> new CopyOnWriteArrayList<>(two).iterator()::next;
                default -> new LinkedBlockingQueue<>(two).iterator()::next;
            };
        }

        public SharedButNotThreadSafe(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Task task = task();
            start(task);
            task.run();
            return "";
        }
    }

    @Expect(outcomes = "AA== 00 UTF-8 true 20200102 0")
    public static class SharedAndImmutable extends Scenario {

        @Override
        public Object call() throws Exception {
            Pattern pattern = Pattern.compile("a");
            IntSummaryStatistics onlyRead = new IntSummaryStatistics();
            Supplier<String> use = () -> String.join(
                    " ",
                    Base64.getEncoder().encodeToString(new byte[1]),
                    HexFormat.of().formatHex(new byte[1]),
                    StandardCharsets.UTF_8.name(),
                    "" + pattern.matcher("a").matches(),
                    DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.of(2020, 1, 2)),
                    "" + onlyRead.getCount());
            inParallel(use::get, use::get);
            return use.get();
        }
    }

    @Expect(outcomes = {"abc", "cab"})
    public static class BufferHoldsItsMonitor extends Scenario {

        @Override
        public Object call() throws Exception {
            StringBuffer text = new StringBuffer();
            inParallel(
                    () -> {
                        synchronized (text) {
                            text.append('a').append('b');
                        }
                    },
                    () -> {
                        try {
                            text.charAt(9);
                        } catch (IndexOutOfBoundsException expected) {
                            text.append('c');
                        }
                    });
            return text;
        }
    }

    @Expect(verdict = FAILED, says = "deadlock")
    public static class BuffersAppendedToEachOther extends Scenario {

        @Override
        public Object call() throws Exception {
            StringBuffer one = new StringBuffer("a");
            StringBuffer other = new StringBuffer("b");
            inParallel(() -> one.append(other), () -> other.append(one));
            return "";
        }
    }

    @Expect(outcomes = "fine")
    public static class ExceptionOfTheJvmIsShared extends Scenario {

        @Override
        public Object call() throws Exception {
            List<Exception> failures = new ArrayList<>();
            try {
                Integer.parseInt("x");
            } catch (NumberFormatException e) {
                failures.add(e);
            }
            Task look = () -> failures.get(0).getMessage();
            inParallel(look, look);
            return "fine";
        }
    }

    @Expect(outcomes = {"[[1]]", "[[2]]"})
    public static class OutcomeIsRead extends Scenario {

        @Override
        public Object call() throws Exception {
            int[][] last = new int[1][1];
            inParallel(
                    () -> {
                        synchronized (last) {
                            last[0][0] = 1;
                        }
                    },
                    () -> {
                        synchronized (last) {
                            last[0][0] = 2;
                        }
                    });
            return last;
        }
    }

    @Expect(
            when = "suppressed",
            outcomes = {"a b", "b a"})
    @Expect(
            when = "cause",
            outcomes = {"null", "java.lang.Error: a"})
    public static class SharedException extends Scenario {

        public SharedException(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            Exception shared = new Exception("shared");
            if (is("cause")) {
                start(() -> shared.initCause(new Error("a")));
                return shared.getCause();
            }
            inParallel(
                    () -> shared.addSuppressed(new Error("a")),
                    () -> shared.addSuppressed(new Error("b")),
                    shared::getMessage);
            return Stream.of(shared.getSuppressed()).map(Throwable::getMessage).collect(Collectors.joining(" "));
        }
    }

    @Expect(when = "builder", outcomes = "done")
    @Expect(when = "exception", outcomes = "done")
    @Expect(when = "checksum", outcomes = "done")
    public static class LoopThatChangesAJdkObject extends Scenario {

        public LoopThatChangesAJdkObject(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            StringBuilder text = new StringBuilder();
            Exception failure = new Exception();
            Checksum checksum = new CRC32();
            while (text.length() < 3 && failure.getSuppressed().length < 3 && checksum.getValue() != 0xFF41D912L) {
                switch (variant) {
                    case "builder" -> text.append('a');
                    case "exception" -> failure.addSuppressed(new Error());
                    default -> checksum.update(0);
                }
            }
            return "done";
        }
    }

    @Expect(outcomes = "done")
    public static class LoopThatOnlyLooks extends Scenario {

        volatile String state = "busy";

        @Override
        public Object call() throws Exception {
            start(() -> state = "done");
            while (Stream.of(state.split(",")).noneMatch(part -> ("" + new StringBuilder(part)).equals("done"))) {
                System.out.println("waiting");
            }
            return state;
        }
    }

    @Expect(outcomes = "2")
    public static class ParallelStream extends Scenario {

        @Override
        public Object call() throws Exception {
            return StreamSupport.stream(List.of(1, 2).spliterator(), true).count();
        }
    }
}
