package io.latchwork.checker.report;

import io.latchwork.checker.program.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.StackWalker.StackFrame;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Which code is the user's own: what is in a folder, or in the scenario's jar. Other jars and the JDK are libraries. */
public final class Viewpoint {
    final boolean unfolds;
    private final ClassLoader classFiles;
    private final String scenario;
    private final boolean hasInstance;
    private final String scenarioJar;
    private final Map<String, Boolean> own = new HashMap<>();

    /** The scenario is a class, with or without {@code #method}. {@code unfolds} shows the steps inside libraries. */
    public Viewpoint(ClassLoader classFiles, String scenario, boolean hasInstance, boolean unfolds) {
        this.classFiles = classFiles;
        this.hasInstance = hasInstance;
        this.unfolds = unfolds;
        String name = scenario.replaceFirst("#.*", "");
        while (name.contains(".") && placeOf(name).isEmpty()) {
            name = name.replaceFirst("\\.([^.]*)$", "\\$$1"); // a nested class may be given as Outer.Inner
        }
        this.scenario = name;
        this.scenarioJar = placeOf(name);
    }

    boolean isScenario(String className) {
        return hasInstance && className.equals(scenario);
    }

    boolean isOwn(String className) {
        return !className.startsWith(Program.COPY_PREFIX)
                && own.computeIfAbsent(className, name -> {
                    String place = placeOf(name);
                    return !place.startsWith("jar:") || place.equals(scenarioJar);
                });
    }

    /** The names of a lambda's parameters, after {@code this} if it has one. Without {@code javac -g} there are none. */
    Map<Integer, String> parametersOf(StackFrame lambda) {
        Map<Integer, String> names = new HashMap<>();
        for (MethodNode method : methodsOf(lambda.getClassName())) {
            if (method.name.equals(lambda.getMethodName()) && method.localVariables != null) {
                int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
                int position = slot;
                for (Type parameter : Type.getArgumentTypes(method.desc)) {
                    for (var variable : method.localVariables) {
                        if (variable.index == slot) {
                            names.put(position, variable.name);
                        }
                    }
                    slot += parameter.getSize();
                    position++;
                }
            }
        }
        return names;
    }

    private List<MethodNode> methodsOf(String className) {
        try (InputStream file = classFiles.getResourceAsStream(fileOf(className))) {
            ClassNode type = new ClassNode();
            if (file != null) {
                new ClassReader(file).accept(type, ClassReader.SKIP_FRAMES);
            }
            return type.methods;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read the class " + className, e);
        }
    }

    /** The address of the class file, or of the jar that it is in. Empty if there is none. */
    private String placeOf(String className) {
        URL file = classFiles.getResource(fileOf(className));
        return file == null ? "" : file.toString().replaceFirst("!/[^!]*$", "");
    }

    private static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }
}
