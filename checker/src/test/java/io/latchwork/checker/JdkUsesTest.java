package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The parts of the JDK that libraries lean on give the same results under the checker as on the JVM. */
class JdkUsesTest {
    private static final String FRAME = """
            import java.io.*; import java.lang.invoke.*; import java.lang.ref.*; import java.lang.reflect.*; import java.nio.*;
            import java.nio.charset.*; import java.time.*; import java.util.*; import java.util.concurrent.*;
            import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.zip.*; import sun.misc.Unsafe;
            @SuppressWarnings("removal") public class Uses implements Callable<Object> {
                public static class Provider implements Supplier<String> { public String get() { return "provided"; } }
                static class Box { static Object shared; volatile int number; int twice() { return 2 * number; } }
                static class Absent {}
                final String method;
                public Uses(String... method) { this.method = method[0]; }
                public Object call() throws Exception { return Uses.class.getDeclaredMethod(method).invoke(this); }
                static Unsafe unsafe() throws Exception {
                    Field field = Unsafe.class.getDeclaredField("theUnsafe");
                    field.setAccessible(true);
                    return (Unsafe) field.get(null);
                }
                static String attempt(Callable<?> action) {
                    try { return " " + action.call(); } catch (Exception e) { return " " + e.getClass().getSimpleName(); }
                }
            """;

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> eachHasTheOutcomeThatItHasOnTheJvm() throws IOException {
        List<String> uses;
        try (InputStream in = getClass().getResourceAsStream("/jdk-uses.txt")) {
            uses = Stream.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n\n# "))
                    .skip(1)
                    .toList();
        }
        StringBuilder source = new StringBuilder(FRAME);
        for (int i = 0; i < uses.size(); i++) {
            source.append("Object use%d() throws Throwable { // %s\n}\n".formatted(i, uses.get(i)));
        }
        URLClassLoader classes = Javac.compile(directory, Map.of("Uses", source + "}"));
        Files.delete(directory.resolve("Uses$Absent.class"));
        Path services = Files.createDirectories(directory.resolve("META-INF/services"));
        Files.writeString(services.resolve("java.util.function.Supplier"), "# a comment\nUses$Provider\n");
        return IntStream.range(0, uses.size())
                .mapToObj(i -> DynamicTest.dynamicTest(
                        uses.get(i).lines().findFirst().orElseThrow(), () -> compare(classes, "use" + i)))
                .onClose(() -> assertDoesNotThrow(classes::close));
    }

    @Test
    void anInitializerDoesNotRunAgainForEachExecution() throws IOException {
        Javac.compile(directory, Map.of("Counted", """
                public class Counted implements java.util.concurrent.Callable<Object> {
                    static class Late { static final int[] TABLE = table("late"); }
                    static final int[] TABLE = table("early");
                    static int[] table(String name) { Counted.class.getResource(name); return new int[] {1}; }
                    volatile int sum;
                    public Object call() throws Exception {
                        Thread other = new Thread(this::add);
                        other.start();
                        add();
                        other.join();
                        return TABLE[0]++;
                    }
                    void add() { for (int i = 0; i < 3; i++) { sum = 2 * sum + Late.TABLE[0]; } }
                }
                """)).close();
        List<String> asked = new CopyOnWriteArrayList<>();
        try (URLClassLoader counting =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, null) {
                    @Override
                    public URL getResource(String name) {
                        asked.add(name);
                        return super.getResource(name);
                    }
                }) {
            Result result = Checker.of(counting, "Counted").workers(1).verify();
            assertTrue(result.executions() > 100, result::toString);
            assertEquals(Set.of("1"), result.outcomes());
            assertEquals(
                    List.of("early", "late", "early", "late"), // once more, to see that they are deterministic
                    asked.stream().filter(name -> !name.endsWith(".class")).toList());
        }
    }

    @Test
    void aTableThatNearlyFillsItsMethodIsLoadedAndStillWritten() throws IOException {
        String numbers = IntStream.range(0, 8_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        try (URLClassLoader classes = Javac.compile(directory, Map.of("Table", """
          public class Table implements java.util.concurrent.Callable<Object> {
              static int[] table() { return new int[] {%s}; }
              final java.util.concurrent.atomic.AtomicReference<int[]> shared = new java.util.concurrent.atomic.AtomicReference<>();
              public Object call() {
                  new Thread(() -> shared.setOpaque(table())).start();
                  int[] seen = shared.getOpaque();
                  return seen == null ? 0 : seen[7999];
              }
          }
          """.formatted(numbers)))) {
            String reason =
                    Checker.of(classes, "Table").saveIn(directory).explore().reason();
            assertTrue(reason.startsWith("data race") && reason.contains("[7999]"), reason);
        }
    }

    private void compare(ClassLoader classes, String method) throws Exception {
        Thread.currentThread().setContextClassLoader(classes);
        Object real =
                classes.loadClass("Uses").getConstructor(String[].class).newInstance((Object) new String[] {method});
        String expected = String.valueOf(((Callable<?>) real).call());
        assertEquals(
                Set.of(expected),
                Checker.of(classes, "Uses")
                        .arguments(method)
                        .saveIn(directory)
                        .verify()
                        .outcomes());
    }
}
