package io.latchwork.promises;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The checks vary the schedule, the memory model, timeouts and faults. They never collect garbage at a chosen moment, and
 * hold much else fixed that differs between real runs. So the library may depend on such a thing only where this test lists
 * it. Before you add a class to a list, give it a test that varies what it depends on.
 */
class HiddenInputsTest {
    private record Input(String name, String references, String users) {}

    // Tags in a class file's constant pool.
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    private static final List<Input> INPUTS = List.of(
            new Input("the garbage collector", "java/lang/ref/.*|java/util/WeakHashMap|.*\\.(finalize|gc)\\(\\)V", ""),
            new Input("the size of the heap", "java/lang/(Runtime\\.\\w+Memory.*|management/.*)", ""),
            new Input("which thread ran before", "java/lang/\\w*ThreadLocal|sun/.*|jdk/internal/.*", ""),
            new Input("the wall clock", ".*\\.currentTimeMillis.*|java/time/(Clock|\\w+\\.now.*)|java/util/Date", ""),
            new Input(
                    "a clock that is not the parker's",
                    "java/lang/System\\.nanoTime.*",
                    "Deadline LookRation SystemParker"),
            new Input(
                    "random numbers",
                    "java/.*(Random\\w*(?<!AccessFile)|\\.random.*|\\.shuffle.*)",
                    "FileGuard LogDirectory"),
            new Input("the number of processors", ".*\\.availableProcessors.*", "Backoff ReadMostlyLock"),
            new Input("a thread's id", "java/lang/Thread\\.getId.*", "FlightEvents LogBuffer ReadMostlyLock"),
            new Input(
                    "a thread's name or settings",
                    "java/lang/Thread\\.(get(Name|Priority|ThreadGroup|ContextClassLoader)|isDaemon).*",
                    "FlightEvents GroupCommit"),
            new Input("whether a thread runs", "java/lang/Thread\\.(isAlive|getState|activeCount).*", ""),
            new Input("identity hash codes", ".*\\.identityHashCode.*|java/util/IdentityHashMap", "Texts"),
            new Input(
                    "the JVM's settings",
                    "java/lang/(System\\.get(Propert|env)|Boolean\\.getBoolean|Integer\\.getInteger|Long\\.getLong"
                            + "|Runtime\\.version|Class\\.desiredAssertionStatus).*",
                    "FileGuard"),
            new Input(
                    "the default locale or charset",
                    "java/lang/String\\.(format\\(Ljava/lang/String|formatted|to(Lower|Upper)Case\\(\\)|getBytes\\(\\)"
                            + "|<init>\\(\\[B(II)?\\)).*|.*\\.(defaultCharset|getDefault)\\(.*",
                    ""),
            new Input(
                    "what other instances have left in a static variable or container",
                    "static (variable|final Ljava/(util/(?!regex/)|nio/\\w*Buffer|lang/StringB).*)",
                    "HorizonFile Rehearsal Tickets VxidLocks Waits"),
            new Input(
                    "a static array, which all instances share and none may change",
                    "static final \\[.*",
                    "BackendInternals CommitLog DirectoryStore FlightEvents Modes PageBank ProcArray Session"
                            + " SystemParker XidStatus"),
            new Input(
                    "a pool that the whole JVM shares",
                    "java/util/.*(ForkJoin.*|\\.(\\w+Async|parallel\\w*|delayedExecutor|\\w+Timeout)\\(.*)",
                    ""));

    @Test
    void theLibraryDependsOnWhatNoCheckVariesOnlyWhereThatIsListed() throws Exception {
        Path library = Path.of(
                LWLock.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<ClassReader> classes = new ArrayList<>();
        try (Stream<Path> files = Files.walk(library.resolve("io"))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                classes.add(new ClassReader(Files.readAllBytes(file)));
            }
        }
        Map<String, Set<String>> usersOfReference = new HashMap<>();
        for (ClassReader reader : classes) {
            String name = reader.getClassName().replaceAll(".*/|\\$.*", "");
            for (String reference : referencesOf(reader)) {
                usersOfReference
                        .computeIfAbsent(reference, first -> new TreeSet<>())
                        .add(name);
            }
        }
        List<String> differences = new ArrayList<>();
        for (Input input : INPUTS) {
            Pattern pattern = Pattern.compile(input.references());
            Set<String> users = new TreeSet<>();
            Set<String> matches = new TreeSet<>();
            usersOfReference.forEach((reference, names) -> {
                if (pattern.matcher(reference).matches()) {
                    users.addAll(names);
                    matches.add("\n    " + reference + " in " + names);
                }
            });
            if (!String.join(" ", users).equals(input.users())) {
                differences.add(input.name() + " is used by " + users + ", and listed for [" + input.users() + "]"
                        + String.join("", matches));
            }
        }
        assertTrue(differences.isEmpty(), String.join("\n", differences));
    }

    /** Returns the classes that a class names, the JDK's methods that it calls, its static fields, and any finalizer. */
    private static List<String> referencesOf(ClassReader reader) {
        List<String> references = new ArrayList<>();
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int item = 1; item < reader.getItemCount(); item++) {
            int offset = reader.getItem(item); // zero for the second half of a long
            int tag = offset == 0 ? 0 : reader.readByte(offset - 1);
            if (tag == CLASS) {
                references.add(reader.readUTF8(offset, buffer));
            } else if (tag == METHOD || tag == INTERFACE_METHOD) {
                int nameAndType = reader.getItem(reader.readUnsignedShort(offset + 2));
                references.add(reader.readClass(offset, buffer) + "." + reader.readUTF8(nameAndType, buffer)
                        + reader.readUTF8(nameAndType + 2, buffer));
            }
        }
        references.removeIf(reference -> reference.startsWith("io/latchwork/"));
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public FieldVisitor visitField(int access, String name, String type, String generic, Object value) {
                        if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_STATIC) {
                            references.add(
                                    (access & Opcodes.ACC_FINAL) == 0 ? "static variable" : "static final " + type);
                        }
                        // javac adds this field and call for an assert statement.
                        if (name.equals("$assertionsDisabled")) {
                            references.remove("java/lang/Class.desiredAssertionStatus()Z");
                        }
                        return null;
                    }

                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        if (name.equals("finalize")) {
                            references.add("java/lang/Object.finalize" + type);
                        }
                        return null;
                    }
                },
                ClassReader.SKIP_CODE);
        return references;
    }
}
