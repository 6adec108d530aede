package io.latchwork.checker.orderings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One access to a volatile field, one through a {@code VarHandle} or an atomic class, or one fence.
 *
 * @param file the name of its source file
 * @param method the place of its method in the class
 * @param instruction its place in that method
 * @param operation its name in {@code VarHandle}'s terms: reading a volatile field is {@code getVolatile}
 * @param field the volatile field, if it is accessed directly
 * @param weaker the operations that are one step weaker and that Java offers here
 */
public record Access(
        String type,
        String file,
        int method,
        int instruction,
        int line,
        String operation,
        @Nullable String field,
        List<String> weaker) {
    static final String HANDLE = "java/lang/invoke/VarHandle";
    static final String NO_FENCE = "no fence";
    static final String HALF_FENCES = "releaseFence and acquireFence";

    private static final Set<String> ATOMICS =
            Set.of("Boolean", "Integer", "Long", "Reference", "IntegerArray", "LongArray", "ReferenceArray");
    private static final String ATOMIC_PREFIX = "java/util/concurrent/atomic/Atomic";
    private static final String OPERATIONS = "(get|set|lazySet|compareAnd|weakCompareAnd).*|.*AndGet|.*Fence";

    private static final Map<String, List<String>> ONE_STEP_WEAKER = Map.ofEntries(
            Map.entry("getVolatile", List.of("getAcquire")),
            Map.entry("getAcquire", List.of("getOpaque")),
            Map.entry("getOpaque", List.of("getPlain")),
            Map.entry("setVolatile", List.of("setRelease")),
            Map.entry("setRelease", List.of("setOpaque")),
            Map.entry("setOpaque", List.of("setPlain")),
            Map.entry("compareAndSet", List.of("compareAndExchangeAcquire", "compareAndExchangeRelease")),
            Map.entry("weakCompareAndSetAcquire", List.of("weakCompareAndSetPlain")),
            Map.entry("weakCompareAndSetRelease", List.of("weakCompareAndSetPlain")),
            Map.entry("fullFence", List.of(HALF_FENCES)));

    /** How much an operation orders, from the least to the most. */
    public enum Strength {
        PLAIN,
        OPAQUE,
        ACQUIRE_OR_RELEASE,
        VOLATILE
    }

    /** Lists the accesses of a class, apart from the writes by which it initializes its own fields. */
    public static List<Access> in(String name, ClassSource classes) {
        ClassNode type = classes.read(name);
        Members members = new Members(classes);
        String file = type.sourceFile != null ? type.sourceFile : name.replaceFirst(".*/", "");
        List<Access> accesses = new ArrayList<>();
        for (int index = 0; index < type.methods.size(); index++) {
            MethodNode method = type.methods.get(index);
            int line = 0;
            for (AbstractInsnNode instruction : method.instructions) {
                int place = method.instructions.indexOf(instruction);
                if (instruction instanceof LineNumberNode number) {
                    line = number.line;
                } else if (instruction instanceof FieldInsnNode use && members.isVolatile(use)) {
                    boolean reads = use.getOpcode() == Opcodes.GETFIELD || use.getOpcode() == Opcodes.GETSTATIC;
                    if (reads || !method.name.startsWith("<") || !use.owner.equals(name)) {
                        String operation = reads ? "getVolatile" : "setVolatile";
                        accesses.add(new Access(
                                name, file, index, place, line, operation, use.name, weaker(operation, true)));
                    }
                } else if (instruction instanceof MethodInsnNode call && isAccess(call, members)) {
                    boolean handle = call.owner.equals(HANDLE);
                    String operation = operation(call.name, handle);
                    boolean hasWeakUpdates = handle || isArrayAddition(call);
                    accesses.add(new Access(
                            name, file, index, place, line, operation, null, weaker(operation, hasWeakUpdates)));
                }
            }
        }
        return accesses;
    }

    public Strength strength() {
        if (operation.endsWith("Plain")) {
            return Strength.PLAIN;
        }
        if (operation.endsWith("Opaque")) {
            return Strength.OPAQUE;
        }
        return operation.matches(".*(Acquire|Release)|(?!full).*Fence")
                ? Strength.ACQUIRE_OR_RELEASE
                : Strength.VOLATILE;
    }

    /** Returns its file and line, such as {@code LWLock.java:120}. */
    public String place() {
        return file + ":" + line;
    }

    /** Returns whether it is at this place, or in this file. */
    public boolean isAt(String place) {
        return place.equalsIgnoreCase(place()) || place.equalsIgnoreCase(place().replaceFirst(":.*", ""));
    }

    public String description() {
        return field == null ? operation : operation + " of " + field;
    }

    public String whyNotWeakened() {
        return place() + " " + description() + ": Java has no weaker form";
    }

    /** Returns whether {@link WeakAddition} has the call's weaker forms. */
    static boolean isArrayAddition(MethodInsnNode call) {
        return call.owner.equals(ATOMIC_PREFIX + "IntegerArray") && call.name.equals("getAndAdd");
    }

    private static boolean isAccess(MethodInsnNode call, Members members) {
        if (!call.name.matches(OPERATIONS) || call.name.equals("getClass")) {
            return false;
        }
        String owner = members.declarerOf(call);
        return owner.equals(HANDLE)
                || (owner.startsWith(ATOMIC_PREFIX) && ATOMICS.contains(owner.substring(ATOMIC_PREFIX.length())));
    }

    private static String operation(String method, boolean handle) {
        return switch (method) {
            case "get", "set" -> method + (handle ? "Plain" : "Volatile");
            case "lazySet" -> "setRelease";
            case "weakCompareAndSet" -> handle ? method : "weakCompareAndSetPlain";
            case "weakCompareAndSetVolatile" -> "weakCompareAndSet";
            default -> method;
        };
    }

    private static List<String> weaker(String operation, boolean hasWeakUpdates) {
        boolean hasHalves = operation.matches("compareAndExchange|weakCompareAndSet")
                || (hasWeakUpdates && operation.matches("getAnd(Set|Add|BitwiseOr|BitwiseAnd|BitwiseXor)"));
        if (hasHalves) {
            return List.of(operation + "Acquire", operation + "Release");
        }
        return ONE_STEP_WEAKER.getOrDefault(operation, operation.endsWith("Fence") ? List.of(NO_FENCE) : List.of());
    }
}
