package io.latchwork.checker.scenarios;

import static io.latchwork.checker.Verdict.FAILED;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** What the JVM itself decides: orders, addresses, a handle's types and when a class is initialized. */
@SuppressWarnings("all")
final class Jvm {
    private Jvm() {}

    @Expect(
            when = "two",
            outcomes = {"[a, b]", "[b, a]"})
    @Expect(
            when = "copy",
            outcomes = {"[a, b]", "[b, a]"})
    @Expect(
            when = "collected",
            outcomes = {"[a, b]", "[b, a]"})
    @Expect(
            when = "keys",
            outcomes = {"[a, b]", "[b, a]"})
    @Expect(
            when = "three",
            outcomes = {"[a, b, c]", "[b, c, a]", "[c, a, b]", "[c, b, a]", "[b, a, c]", "[a, c, b]"})
    @Expect(when = "list", outcomes = "[a, b]")
    public static class OrderOfImmutableCollections extends Scenario {

        public OrderOfImmutableCollections(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            return switch (variant) {
                case "two" -> Set.of("a", "b");
                case "three" -> Set.of("a", "b", "c");
                case "copy" -> Set.copyOf(List.of("a", "b"));
                case "collected" ->
                    Stream.of("a", "b").collect(Collectors.toUnmodifiableSet()).stream()
                            .toList();
                case "keys" -> Map.of("a", 1, "b", 2).keySet();
                default -> List.of("a", "b");
            };
        }
    }

    @Expect(verdict = FAILED, says = "b came first")
    public static class DependsOnTheOrder extends Scenario {

        @Override
        public Object call() throws Exception {
            check(Set.of("a", "b").iterator().next().equals("a"), "b came first");
            return "";
        }
    }

    @Expect(outcomes = {"a a a", "b b b"})
    public static class AllThreadsSeeOneOrder extends Scenario {

        static class Holder {
            static final String FIRST = first();
        }

        static String first() {
            return Set.of("a", "b").iterator().next();
        }

        @Override
        public Object call() throws Exception {
            String[] seen = new String[2];
            inParallel(() -> seen[0] = first(), () -> seen[1] = first());
            return seen[0] + " " + seen[1] + " " + Holder.FIRST;
        }
    }

    @Expect(verdict = FAILED, says = "data race on TheOrderPublishesNothing.data")
    public static class TheOrderPublishesNothing extends Scenario {

        int data;

        @Override
        public Object call() throws Exception {
            AtomicBoolean done = new AtomicBoolean();
            start(() -> {
                data = 1;
                Set.of(1, 2).toString();
                done.setOpaque(true);
            });
            return done.getOpaque() ? Set.of(1, 2).toString() + data : "";
        }
    }

    /** Another outcome on the same schedule would make the verdict INCOMPLETE. */
    @Expect
    public static class AddressesAreRepeatable extends Scenario {

        enum Colour {
            RED
        }

        record Box(Object content) {}

        @Override
        public Object call() throws Exception {
            Runnable lambda = () -> {};
            String text = "";
            for (Object object : List.of(new Object(), new int[0], lambda, Colour.RED, new CRC32())) {
                text += object
                        + object.toString()
                        + String.format("%s", object)
                        + new StringBuilder().append(object)
                        + List.of(object)
                        + Optional.of(object)
                        + new Box(object)
                        + Arrays.toString(new Object[] {object})
                        + Objects.toString(object)
                        + Stream.of(object).toList()
                        + List.of(object).hashCode()
                        + Set.of(object).hashCode()
                        + Map.entry(object, object).hashCode()
                        + Optional.of(object).hashCode()
                        + Stream.of(object).toList().hashCode()
                        + Arrays.deepHashCode(new Object[] {object});
            }
            check(!text.contains("/0x"), "the address of a lambda's class");
            return text;
        }
    }

    @Expect(when = "long for int", outcomes = "WrongMethodTypeException")
    @Expect(when = "narrow result", outcomes = "WrongMethodTypeException")
    @Expect(when = "exact", outcomes = "WrongMethodTypeException")
    @Expect(when = "too few", outcomes = "WrongMethodTypeException")
    @Expect(when = "boxed long", outcomes = "ClassCastException")
    @Expect(when = "wrong receiver", outcomes = "ClassCastException")
    @Expect(when = "wrong value", outcomes = "ClassCastException")
    @Expect(when = "wrong array", outcomes = "ClassCastException")
    @Expect(when = "boxed result", outcomes = "ClassCastException")
    @Expect(when = "null for int", outcomes = "NullPointerException")
    @Expect(when = "add to a reference", outcomes = "UnsupportedOperationException")
    @Expect(when = "bits of a double", outcomes = "UnsupportedOperationException")
    @Expect(when = "final", outcomes = "UnsupportedOperationException")
    @Expect(when = "array store", outcomes = "ArrayStoreException")
    @Expect(when = "widened", outcomes = "97 97.0")
    @Expect(when = "exactly", outcomes = "0")
    @Expect(when = "inexact again", outcomes = "0")
    public static class HandleChecksTypes extends Scenario {

        static final VarHandle COUNT = handle(HandleChecksTypes.class, "count", int.class);
        static final VarHandle NAME = handle(HandleChecksTypes.class, "name", String.class);
        static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
        final Object fixed = 1L;
        int count;
        double ratio;
        String name;

        Object attempt() {
            return switch (variant) {
                case "long for int" -> COUNT.compareAndSet(this, 0L, 1L);
                case "narrow result" -> (short) COUNT.get(this);
                case "exact" -> (long) COUNT.withInvokeExactBehavior().get(this);
                case "too few" -> COUNT.getAndAdd(this);
                case "boxed long" -> COUNT.getAndSet(this, fixed);
                case "wrong receiver" -> COUNT.get(fixed);
                case "wrong value" -> NAME.getAndSet(this, fixed);
                case "wrong array" -> ELEMENT.get((Object) new int[1], 0);
                case "boxed result" ->
                    (int) handle(getClass(), "fixed", Object.class).get(this);
                case "null for int" -> COUNT.getAndSet(this, (Integer) null);
                case "add to a reference" -> NAME.getAndAdd(this, "a");
                case "bits of a double" ->
                    handle(getClass(), "ratio", double.class).getAndBitwiseOr(this, 1.0);
                case "final" -> handle(getClass(), "fixed", Object.class).getAndSet(this, null);
                case "array store" -> ELEMENT.compareAndSet(new String[1], 0, null, 1);
                case "widened" -> {
                    COUNT.set(this, 'a');
                    yield count + " " + (double) COUNT.get(this);
                }
                case "exactly" -> (int) COUNT.withInvokeExactBehavior().get(this);
                default ->
                    (long) COUNT.withInvokeExactBehavior().withInvokeBehavior().get(this);
            };
        }

        public HandleChecksTypes(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            try {
                return attempt();
            } catch (RuntimeException e) {
                return e.getClass().getSimpleName();
            }
        }
    }

    @Expect(when = "new", outcomes = "Base Box argument")
    @Expect(when = "static call", outcomes = "argument Base Box")
    @Expect(when = "inherited field", outcomes = "Base")
    @Expect(when = "constructor reference", outcomes = "argument Base Box")
    @Expect(when = "array", outcomes = "argument")
    @Expect(when = "lambda", outcomes = "WithDefault argument")
    public static class MomentOfInitialization extends Scenario {

        static final List<String> LOG = new ArrayList<>();

        static class Base {
            static int inherited = log("Base");
        }

        static class Box extends Base {
            static {
                log("Box");
            }

            Box(int size) {}

            static void take(int size) {}
        }

        interface WithDefault {
            int LOGGED = log("WithDefault");

            void run();

            default void twice() {}
        }

        interface Maker {
            Box make(int size);
        }

        static int log(String event) {
            LOG.add(event);
            return 1;
        }

        public MomentOfInitialization(String... variant) {
            super(variant);
        }

        @Override
        public Object call() throws Exception {
            switch (variant) {
                case "new" -> new Box(log("argument"));
                case "static call" -> Box.take(log("argument"));
                case "inherited field" -> Box.inherited++;
                case "constructor reference" -> ((Maker) Box::new).make(log("argument"));
                case "array" -> Objects.requireNonNull(new Box[log("argument")]);
                default -> {
                    WithDefault lambda = () -> log("argument");
                    lambda.run();
                }
            }
            return String.join(" ", LOG);
        }
    }

    @Expect(
            outcomes = {
                "ExceptionInInitializerError NoClassDefFoundError",
                "NoClassDefFoundError ExceptionInInitializerError"
            })
    public static class FailedInitializer extends Scenario {

        static class Broken {
            static final int VALUE = Integer.parseInt("x");
        }

        static String use() {
            try {
                return "" + Broken.VALUE;
            } catch (LinkageError e) {
                return e.getClass().getSimpleName();
            }
        }

        @Override
        public Object call() throws Exception {
            String[] seen = new String[2];
            inParallel(() -> seen[0] = use(), () -> seen[1] = use());
            return seen[0] + " " + seen[1];
        }
    }
}
