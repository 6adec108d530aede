package io.latchwork.checker.rewrite;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** The classes of the package {@code substitute}, each under the name of the JDK's class that it takes the place of. */
final class Substitutes {
    private static final String PACKAGE = "io/latchwork/checker/substitute/";

    /** Those that the JDK does not have are given a place in it, so that they count as copies too. */
    private static final Map<String, String> JDK_PACKAGES = bySimpleName(
            Map.of(
                    "java/io/",
                    "CheckedPrintStream",
                    "java/lang/",
                    "CheckedCalls ClassValue SystemView",
                    "java/lang/ref/",
                    "Cleaner PhantomReference Reference ReferenceQueue SoftReference WeakReference",
                    "java/security/",
                    "SecureRandom",
                    "java/util/",
                    "ServiceLoader",
                    "java/util/concurrent/",
                    "AdaptedTask CountedCompleter DelayScheduler Exchanger ForkJoinPool ForkJoinTask ForkJoinWorkerThread ThreadLocalRandom"));

    private Substitutes() {}

    /** Whether the JDK's class of this name, or the one that it is nested in, has a substitute. */
    static boolean has(String name) {
        int simple = name.lastIndexOf('/') + 1;
        return name.substring(0, simple).equals(JDK_PACKAGES.get(ClassFiles.outermost(name.substring(simple))));
    }

    /** Any name but a substitute's is left as it is. */
    static String jdkName(String name) {
        if (!name.startsWith(PACKAGE)) {
            return name;
        }
        String simple = name.substring(PACKAGE.length());
        return Objects.requireNonNull(JDK_PACKAGES.get(ClassFiles.outermost(simple)), name) + simple;
    }

    static String ownName(String jdkName) {
        return PACKAGE + jdkName.substring(jdkName.lastIndexOf('/') + 1);
    }

    static Remapper renamer() {
        return new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                return jdkName(name);
            }
        };
    }

    static byte[] renamed(byte[] compiled) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(compiled).accept(new ClassRemapper(writer, renamer()), 0);
        return writer.toByteArray();
    }

    private static Map<String, String> bySimpleName(Map<String, String> byPackage) {
        Map<String, String> packages = new HashMap<>();
        byPackage.forEach(
                (jdkPackage, names) -> Arrays.stream(names.split(" ")).forEach(name -> packages.put(name, jdkPackage)));
        return packages;
    }
}
