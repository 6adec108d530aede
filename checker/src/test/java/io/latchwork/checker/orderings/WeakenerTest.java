package io.latchwork.checker.orderings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.checker.Javac;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeakenerTest {
    private static final String NAME = "io/latchwork/Sample";
    private static final String SOURCE = """
            package io.latchwork;
            import java.lang.invoke.*;
            import java.util.concurrent.atomic.*;
            class Parent { volatile int inherited; }
            public class Sample extends Parent implements java.util.concurrent.Callable<String> {
                static final VarHandle WIDE = ConstantBootstraps.fieldVarHandle(
                        MethodHandles.lookup(), "wide", VarHandle.class, Sample.class, long.class);
                static final VarHandle FLAGS = MethodHandles.arrayElementVarHandle(boolean[].class);
                static volatile String shared;
                private volatile long wide = 1;
                public String call() {
                    wide = 2;
                    shared = "s" + wide;
                    inherited = 7;
                    String seen = shared + WIDE.compareAndSet(this, 2, 3) + WIDE.compareAndSet(this, 2L, 4L);
                    seen += (long) WIDE.getAndAdd(this, 2L);
                    WIDE.setRelease(this, (long) WIDE.getOpaque(this) + 1);
                    VarHandle.fullFence();
                    VarHandle.acquireFence();
                    seen += FLAGS.compareAndSet(new boolean[1], 0, false, true);
                    seen += new AtomicReference<>(new String("a")).compareAndSet("a", null);
                    seen += new AtomicInteger(1).compareAndSet(1, 2);
                    return seen + new AtomicLong(8).incrementAndGet() + (long) WIDE.get(this);
                }
            }
            """;
    private static final String RESULT = "s2truefalse3truefalsetrue96";

    @TempDir
    Path folder;

    private ClassSource classes;
    private List<Access> accesses;

    @BeforeEach
    void compile() throws Exception {
        classes = compile(SOURCE);
        accesses = Access.in(NAME, classes);
    }

    @Test
    void findsEveryAccessAndItsWeakerForms() {
        String halves = "compareAndSet [compareAndExchangeAcquire, compareAndExchangeRelease]";
        assertEquals(
                List.of(
                        "12 setVolatile of wide [setRelease]",
                        "13 getVolatile of wide [getAcquire]",
                        "13 setVolatile of shared [setRelease]",
                        "14 setVolatile of inherited [setRelease]",
                        "15 getVolatile of shared [getAcquire]",
                        "15 " + halves,
                        "15 " + halves,
                        "16 getAndAdd [getAndAddAcquire, getAndAddRelease]",
                        "17 getOpaque [getPlain]",
                        "17 setRelease [setOpaque]",
                        "18 fullFence [releaseFence and acquireFence]",
                        "19 acquireFence [no fence]",
                        "20 " + halves,
                        "21 " + halves,
                        "22 " + halves,
                        "23 incrementAndGet []",
                        "23 getPlain []"),
                accesses.stream()
                        .map(access -> access.line() + " " + access.description() + " " + access.weaker())
                        .toList());
    }

    @Test
    void aWeakeningChangesOneAccessAndNothingThatOneThreadCanSee() throws Exception {
        for (Weakening weakening : accesses.stream()
                .flatMap(access -> Weakening.of(access).stream())
                .toList()) {
            List<Access> after = weakenAndRun(List.of(weakening));
            List<String> expected = new ArrayList<>();
            for (Access access : accesses) {
                String operations = access.equals(weakening.access()) ? weakening.to() : access.operation();
                if (!operations.equals(Access.NO_FENCE)) {
                    List.of(operations.split(" and ")).forEach(each -> expected.add(access.line() + each));
                }
            }
            assertEquals(
                    expected,
                    after.stream()
                            .map(access -> access.line() + access.operation())
                            .toList());
        }
    }

    @Test
    void manyCanBeWeakenedAtOnce() throws Exception {
        List<Access> after = weakenAndRun(accesses.stream()
                .flatMap(access -> Weakening.of(access).stream().limit(1))
                .toList());
        assertTrue(after.stream()
                .allMatch(access -> access.strength() != Access.Strength.VOLATILE
                        || access.operation().equals("incrementAndGet")));
    }

    @Test
    void anAdditionToAnAtomicArrayHasTwoWeakerForms() throws Exception {
        String source = """
                package io.latchwork;
                public class Sample implements java.util.concurrent.Callable<String> {
                    public String call() {
                        var counts = new java.util.concurrent.atomic.AtomicIntegerArray(new int[] {0, 5});
                        return counts.getAndAdd(1, 2) + " " + counts;
                    }
                }
                """;
        classes = compile(source);
        List<Weakening> weakenings = Weakening.of(Access.in(NAME, classes).get(0));
        assertEquals(2, weakenings.size());
        for (Weakening weakening : weakenings) {
            assertEquals(List.of(), weakenAndRun(List.of(weakening), "5 [0, 7]"));
        }
    }

    private List<Access> weakenAndRun(List<Weakening> weakenings) throws Exception {
        return weakenAndRun(weakenings, RESULT);
    }

    private List<Access> weakenAndRun(List<Weakening> weakenings, String result) throws Exception {
        for (Map.Entry<String, byte[]> type :
                Weakener.apply(weakenings, classes).entrySet()) {
            Path file = folder.resolve(type.getKey() + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, type.getValue());
        }
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            Object sample =
                    loader.loadClass("io.latchwork.Sample").getConstructor().newInstance();
            assertEquals(result, ((Callable<?>) sample).call(), weakenings.toString());
        }
        return Access.in(NAME, classesInFolder());
    }

    private ClassSource compile(String source) throws IOException {
        Javac.compile(folder, Map.of("Sample", source)).close();
        return classesInFolder();
    }

    /** As they are now, whatever is written there later. */
    private ClassSource classesInFolder() throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return name -> files.get(name + ".class");
    }
}
