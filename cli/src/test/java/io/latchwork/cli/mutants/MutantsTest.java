package io.latchwork.cli.mutants;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.library.Sources;
import io.latchwork.cli.mutants.Mutant.Kind;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.InScratch;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MutantsTest extends InScratch {
    private static final String NAME = "io/latchwork/lwlock/Gate";
    private static final String FILE = Classes.sourceOf(NAME);
    private static final String CODE = """
            package io.latchwork.lwlock;
            import java.lang.invoke.*;
            import java.util.concurrent.locks.*;
            class Gate {
                static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
                final long[] word = new long[1];
                final Lock lock = new ReentrantLock();
                volatile boolean open;
                volatile Thread waiter;
                int count;
                void open() {
                    open = true;
                    Thread seen = waiter;
                    if (seen != null) {
                        LockSupport.unpark(seen);
                    }
                }
                void await() {
                    while (!open) {
                        LockSupport.park();
                        Thread.onSpinWait();
                    }
                }
                boolean claim(java.nio.channels.FileChannel file) throws Exception {
                    WORD.getAndAdd(word, 0, 1);
                    file.force(true);
                    return WORD.compareAndSet(word, 0, 1, 0);
                }
                boolean count() {
                    lock.lock();
                    try {
                        count = count + 1;
                    } finally {
                        lock.unlock();
                    }
                    return true;
                }
            }
            """;

    private List<Mutant> mutantsOf(String code) throws IOException {
        Path folder = checkout.resolve(LibraryCopy.ALGORITHMS);
        write("algorithms/target/quick/classpath.txt", "");
        write(LibraryCopy.MODELS + "/common.pml", "");
        Classes library = Sources.compile(folder, Map.of(NAME, code));
        return Mutants.of(List.of(FILE), copies().build(), library);
    }

    private LibraryCopy copies() {
        return new LibraryCopy(new Build(checkout, checkout, checkout.resolve(LibraryCopy.ALGORITHMS)), scratch);
    }

    private static List<String> changes(List<Mutant> mutants, Kind kind) {
        return mutants.stream()
                .filter(mutant -> mutant.kind() == kind)
                .map(mutant -> mutant.diff()
                        .replaceAll("(?m)^(@@| ).*\n|(?<=^[-+]) +", "")
                        .strip())
                .toList();
    }

    @Test
    void aReasonIsStaleOnlyIfEveryClassOfThatNameWasListed() {
        List<String> recorded = List.of("Slots.move:swap:1", "Slots.take:swap:2", "Other.run:swap:3");
        List<String> mutants = List.of("Slots.take:swap:2");
        assertEquals(List.of("Slots.move:swap:1"), Equivalents.stale(recorded, mutants, List.of("a/FreeSlots.java")));
        assertEquals(List.of(), Equivalents.stale(recorded, mutants, List.of("a/Slots.java")));
    }

    @Test
    void everyKindIsMadeAndEachChangesTheCode() throws Exception {
        List<Mutant> mutants = mutantsOf(CODE);
        assertEquals(
                EnumSet.allOf(Kind.class), mutants.stream().map(Mutant::kind).collect(Collectors.toSet()));
        byte[] unchanged = new Classes(copies().build().library()).bytes(NAME);
        for (Mutant mutant : mutants) {
            assertFalse(
                    Arrays.equals(
                            unchanged,
                            requireNonNull(mutant.maker().classes(copies()).get(NAME))),
                    mutant.diff());
        }
    }

    @Test
    void theMistakesOfConcurrencyAreThoseThatAPersonWouldMake() throws Exception {
        List<Mutant> mutants = mutantsOf(CODE);
        assertEquals("-open = true;\n+open = true;", changes(mutants, Kind.SWAP).get(0));
        assertEquals(
                List.of(
                        "-if (seen != null) {\n+if (waiter != null) {",
                        "-LockSupport.unpark(seen);\n+LockSupport.unpark(waiter);"),
                changes(mutants, Kind.READ_AGAIN));
        assertEquals(
                List.of("+var readOnce = open;\n-while (!open) {\n+while (!readOnce) {"),
                changes(mutants, Kind.REUSE_READING));
        assertEquals(List.of("-while (!open) {\n+if (!open) {"), changes(mutants, Kind.SKIP_SECOND_LOOK));
        assertEquals(
                List.of("+count = count + 1;\n-count = count + 1;", "-count = count + 1;\n+count = count + 1;"),
                changes(mutants, Kind.OUT_OF_LOCK));
        assertEquals(
                "-WORD.getAndAdd(word, 0, 1);\n"
                        + "+{ var was = (long) WORD.getVolatile(word, 0); WORD.setVolatile(word, 0, was + (1)); }",
                changes(mutants, Kind.SPLIT_UPDATE).get(0));
    }

    @Test
    void aFinallyBlockIsMutatedOnceAndNothingIsReplacedWithItself() throws Exception {
        String diffs = mutantsOf(CODE).stream().map(Mutant::diff).collect(Collectors.joining());
        assertEquals(
                1, diffs.lines().filter(line -> line.endsWith("Lock::unlock")).count(), diffs);
        assertTrue(diffs.contains("return true; // replaced boolean return with false"), diffs);
        assertFalse(diffs.contains("return true; // replaced boolean return with true"), diffs);
        assertFalse(diffs.contains("Thread::onSpinWait"), diffs);
    }

    @Test
    void namesAreUniqueAndOutliveAChangeOfLayout() throws Exception {
        List<String> names = mutantsOf(CODE).stream().map(Mutant::name).toList();
        assertEquals(names.size(), Set.copyOf(names).size());
        String moved = "// A comment.\n" + CODE.replace("    ", "\t").replace("\n", "\r\n");
        assertEquals(names, mutantsOf(moved).stream().map(Mutant::name).toList());
    }

    @Test
    void aFileOfReasonsThatCannotBeReadSaysWhy() throws Exception {
        assertDoesNotThrow(() -> Equivalents.in(Settings.checkout()));
        Map.of("version 2\n", "version 1", "version 1\nA.b\n", "no reason for A.b", "version 1\nA x\nA y\n", "A twice")
                .forEach((text, why) -> assertTrue(assertThrows(IOException.class, () -> {
                            write(Equivalents.FOLDER + "/lwlock.txt", text);
                            Equivalents.in(checkout);
                        })
                        .getMessage()
                        .contains(why)));
        Files.writeString(checkout.resolve(Equivalents.FOLDER + "/lwlock.txt"), "version 1\n", UTF_16);
        assertTrue(assertThrows(IOException.class, () -> Equivalents.in(checkout))
                .getMessage()
                .contains("UTF-8"));
    }
}
