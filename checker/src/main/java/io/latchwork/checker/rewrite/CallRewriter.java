package io.latchwork.checker.rewrite;

import io.latchwork.checker.jdk.Atomics;
import io.latchwork.checker.jdk.ObjectCalls;
import io.latchwork.checker.schedule.ForeignCalls;
import io.latchwork.checker.schedule.Heap;
import io.latchwork.checker.schedule.Hooks;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Decides what each call becomes: itself, a call of a model, a watched call into the JDK, or a refusal. */
final class CallRewriter {
    private static final String VAR_HANDLE = "java/lang/invoke/VarHandle";
    private static final String UNSAFE = "jdk/internal/misc/Unsafe";
    private static final String CONCATENATION = "java/lang/invoke/StringConcatFactory";
    private static final String RECORD_METHODS = "java/lang/runtime/ObjectMethods";
    private static final Set<String> KNOWN_BOOTSTRAPS =
            Set.of(MethodReferences.LAMBDA_FACTORY, CONCATENATION, RECORD_METHODS);
    private static final Set<String> RETURN_NEW_OBJECTS = Set.of("iterator", "listIterator", "matcher", "newInstance");

    private final ClassFiles files;
    private final InsnList instructions;
    private final int scratch;

    CallRewriter(ClassFiles files, InsnList instructions, int scratch) {
        this.files = files;
        this.instructions = instructions;
        this.scratch = scratch;
    }

    void rewrite(MethodInsnNode call) {
        if (call.owner.equals(VAR_HANDLE) && Atomics.isAccess(call.name)) {
            dispatch(call, "viaHandle", call.name);
            return;
        }
        if (call.owner.equals(UNSAFE) && Atomics.isAccess(Atomics.nameOnHandles(call.name))) {
            dispatch(call, "viaUnsafe", Atomics.nameOnHandles(call.name));
            return;
        }
        String found = files.declarerOfMethod(call.owner, call.name, call.desc);
        String declarer = found == null ? call.owner : found;
        Method replacement = Replacements.find(declarer, call);
        if (replacement != null) {
            replaceWith(call, replacement);
        } else if (JdkPolicy.staysReal(declarer, call.name, call.desc)) {
            rewriteCallIntoJdk(call, declarer);
            call.owner = ClassFiles.REAL_PREFIX + call.owner;
        } else if (JdkPolicy.isUnseededRandom(declarer, call.name, call.desc)) {
            refuse(call, "new java.util.Random() without a seed");
        } else if (files.treatment(declarer) == ClassFiles.Treatment.STAND_IN) {
            if (!Replacements.standInHas(files.loadedName(declarer), call.name, loadedDescriptor(call))) {
                if (JdkPolicy.canDoWithoutStandIn(declarer)) {
                    Code request = new Code().constant(declarer.replace('/', '.'));
                    instructions.insertBefore(call, request.call(Hooks.class, "needsRealClass").list);
                }
                refuse(call, name(declarer, call));
            }
        } else if (!files.isRewritten(declarer)) {
            rewriteCallIntoJdk(call, declarer);
        }
    }

    void rewrite(InvokeDynamicInsnNode site) {
        String factory = site.bsm.getOwner();
        if (factory.equals(RECORD_METHODS) && site.name.equals("hashCode")) {
            replace(site, new Code().call(ObjectCalls.class, "recordHash"));
            return;
        }
        if (factory.equals(CONCATENATION)) {
            Type[] parts = Type.getArgumentTypes(site.desc);
            Code code = new Code();
            int[] slots = code.spill(parts, scratch);
            instructions.insertBefore(site, readAsText(code, parts, slots).reload(parts, slots).list);
        }
        Type made = Type.getReturnType(site.desc);
        if (Code.isReference(made)) {
            boolean isNew = factory.equals(CONCATENATION)
                    || (factory.equals(MethodReferences.LAMBDA_FACTORY) && !site.desc.startsWith("()"));
            Code code = new Code().op(Opcodes.DUP);
            instructions.insert(
                    site, (isNew ? code.call(Hooks.class, "created") : code.call(ForeignCalls.class, "returned")).list);
        }
        boolean switchesOnTypes = site.bsm.getName().equals("typeSwitch");
        if (site.bsm.getName().equals("enumSwitch")
                || (switchesOnTypes
                        && Arrays.stream(site.bsmArgs).anyMatch(label -> enumConstantName(label) != null))) {
            switchByName(site);
            return;
        }
        if (!KNOWN_BOOTSTRAPS.contains(factory) && !switchesOnTypes) {
            refuse(site, factory.replace('/', '.') + "." + site.bsm.getName());
        }
    }

    /** The JDK's switch remembers enum constants, and would go on seeing those of the first execution. */
    private void switchByName(InvokeDynamicInsnNode site) {
        Code code =
                new Code().constant(site.bsmArgs.length).add(new TypeInsnNode(Opcodes.ANEWARRAY, ClassFiles.OBJECT));
        for (int i = 0; i < site.bsmArgs.length; i++) {
            Object label = Objects.requireNonNullElse(enumConstantName(site.bsmArgs[i]), site.bsmArgs[i]);
            code.op(Opcodes.DUP).constant(i).constant(label).op(Opcodes.AASTORE);
        }
        replace(site, code.call(ObjectCalls.class, "firstMatchingCase"));
    }

    /** The qualified name of the constant, if the label is an {@code EnumDesc}. */
    private static @Nullable String enumConstantName(Object label) {
        return label instanceof ConstantDynamic constant
                        && constant.getDescriptor().equals("Ljava/lang/Enum$EnumDesc;")
                        && constant.getBootstrapMethodArgument(1) instanceof ConstantDynamic type
                ? type.getBootstrapMethodArgument(1) + "." + constant.getBootstrapMethodArgument(2)
                : null;
    }

    private void rewriteCallIntoJdk(MethodInsnNode call, String declarer) {
        boolean isThrowable = files.lineage(declarer).contains("java/lang/Throwable");
        boolean harmless = isThrowable || JdkPolicy.isHarmless(declarer, call.name, files.isInterface(declarer));
        if (!harmless || !loadedDescriptor(call).equals(call.desc)) {
            refuse(call, name(declarer, call));
        } else if (call.name.equals("clone") && declarer.equals(ClassFiles.OBJECT)) {
            instructions.insertBefore(call, new Code().op(Opcodes.DUP).call(ForeignCalls.class, "readWhole").list);
            instructions.insert(call, new Code().op(Opcodes.DUP).call(ForeignCalls.class, "copied").list);
        } else {
            watch(call);
        }
    }

    private void watch(MethodInsnNode call) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        boolean mayHaveHiddenState = call.getOpcode() != Opcodes.INVOKESTATIC
                && call.getOpcode() != Opcodes.INVOKESPECIAL
                && !files.isRewritten(call.owner)
                && !call.owner.equals("java/lang/String")
                && !call.name.equals("getClass");
        boolean lendsArrays = call.getOpcode() != Opcodes.INVOKEINTERFACE
                && Arrays.stream(arguments).anyMatch(type -> type.getSort() == Type.ARRAY);
        Code before = new Code();
        Code after = new Code();
        boolean makesText = call.owner.startsWith("java/lang/String") || call.owner.equals("java/io/PrintStream");
        if (mayHaveHiddenState || lendsArrays || makesText) {
            int[] slots = before.spill(arguments, scratch);
            if (makesText) {
                readAsText(before, arguments, slots);
            }
            if (mayHaveHiddenState) {
                before.op(Opcodes.DUP).constant(call.name).call(ForeignCalls.class, "beforeCall");
            }
            for (int i = 0; lendsArrays && i < arguments.length; i++) {
                if (arguments[i].getSort() == Type.ARRAY) {
                    before.load(Code.OBJECT, slots[i]).call(ForeignCalls.class, "lendArray");
                    after.load(Code.OBJECT, slots[i]).call(ForeignCalls.class, "takeBackArray");
                }
            }
            before.reload(arguments, slots);
        }
        Type result = Type.getReturnType(call.desc);
        if (result.getSort() == Type.ARRAY || (Code.isReference(result) && RETURN_NEW_OBJECTS.contains(call.name))) {
            after.op(Opcodes.DUP).call(Hooks.class, "created");
        } else if (Code.isReference(result)) {
            after.op(Opcodes.DUP).call(ForeignCalls.class, "returned");
        }
        instructions.insertBefore(call, before.list);
        instructions.insert(call, after.list);
    }

    /** The JDK will call {@code toString} on these, unseen. */
    private static Code readAsText(Code code, Type[] values, int[] slots) {
        for (int i = 0; i < values.length; i++) {
            if (values[i].getSort() == Type.OBJECT
                    && !values[i].getInternalName().equals("java/lang/String")) {
                code.load(Code.OBJECT, slots[i]).constant("toString").call(ForeignCalls.class, "beforeCall");
            }
        }
        return code;
    }

    /** Passes the receiver, the boxed arguments and the operation's name to {@link Atomics}. */
    private void dispatch(MethodInsnNode call, String hook, String operation) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Code code = new Code();
        code.array(arguments, code.spill(arguments, scratch));
        replace(call, code.constant(operation).call(Atomics.class, hook).unbox(Type.getReturnType(call.desc)));
    }

    private void replaceWith(MethodInsnNode call, Method replacement) {
        if (call.getOpcode() == Opcodes.INVOKESPECIAL && call.name.equals("hashCode")) {
            if (!files.isRewritten(call.owner)) {
                replace(call, new Code().call(Heap.class, "identityHash")); // super.hashCode() must not dispatch
            }
            return;
        }
        Code code = new Code().call(replacement);
        Type expected = Type.getReturnType(call.desc);
        if (Code.isReference(expected)) {
            code.op(Opcodes.DUP).call(ForeignCalls.class, "returned");
        }
        replace(call, expected.equals(Type.getReturnType(replacement)) ? code : code.unbox(expected));
    }

    /** The call stays, to keep the code verifiable, but is never reached. */
    private void refuse(AbstractInsnNode call, String what) {
        instructions.insertBefore(call, new Code().constant(what).call(Hooks.class, "unsupported").list);
    }

    private String loadedDescriptor(MethodInsnNode call) {
        return ClassRewriter.renamer(files).mapMethodDesc(call.desc);
    }

    private static String name(String declarer, MethodInsnNode call) {
        String owner = declarer.replace('/', '.');
        return call.name.equals("<init>") ? "new " + owner : owner + "." + call.name;
    }

    private void replace(AbstractInsnNode instruction, Code code) {
        instructions.insertBefore(instruction, code.list);
        instructions.remove(instruction);
    }
}
