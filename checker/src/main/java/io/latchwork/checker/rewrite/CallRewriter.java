package io.latchwork.checker.rewrite;

import io.latchwork.checker.jdk.Atomics;
import io.latchwork.checker.jdk.BufferCall;
import io.latchwork.checker.jdk.Buffers;
import io.latchwork.checker.jdk.HandleCalls;
import io.latchwork.checker.jdk.LoaderCalls;
import io.latchwork.checker.jdk.NewObjects;
import io.latchwork.checker.jdk.ObjectCalls;
import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.jdk.Records;
import io.latchwork.checker.jdk.Texts;
import io.latchwork.checker.jdk.UnsafeCalls;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.HandleSite;
import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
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
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Decides what each call becomes: itself, a call of a model, a watched call into the JDK, or a refusal. */
final class CallRewriter {
    private static final String VAR_HANDLE = "java/lang/invoke/VarHandle";
    private static final String METHOD_HANDLE = "java/lang/invoke/MethodHandle";
    private static final String UNSAFE = "jdk/internal/misc/Unsafe";
    private static final String CONCATENATION = "java/lang/invoke/StringConcatFactory";
    private static final String RECORD_METHODS = "java/lang/runtime/ObjectMethods";
    private static final Set<String> KNOWN_BOOTSTRAPS = Set.of(MethodReferences.LAMBDA_FACTORY, CONCATENATION);
    private static final Map<String, String> RECORD_MODELS =
            Map.of("hashCode", "hash", "equals", "equal", "toString", "text");

    /** The models of these call the method again, so they cannot stand for a call on {@code super}. */
    private static final Set<String> DISPATCHING_MODELS = Set.of(
            "hashCode",
            "toString",
            "chars",
            "codePoints",
            "thenComparing",
            "loadClass",
            "parallelStream",
            "printStackTrace");

    private final CheckedClassLoader loader;
    private final ClassFiles files;
    private final String caller;
    private final MethodNode method;
    private final InsnList instructions;
    private final int scratch;

    CallRewriter(CheckedClassLoader loader, String caller, MethodNode method, int scratch) {
        this.loader = loader;
        this.files = loader.files;
        this.caller = caller;
        this.method = method;
        this.instructions = method.instructions;
        this.scratch = scratch;
    }

    void rewrite(MethodInsnNode call) {
        if (Substitutes.has(caller) && (ClassFiles.isOfChecker(call.owner) || call.name.equals("parallel"))) {
            return;
        }
        if (call.owner.equals(VAR_HANDLE) && Atomics.isAccess(call.name)) {
            accessThroughHandle(call);
            return;
        }
        if (call.owner.equals(UNSAFE) && Atomics.isAccess(UnsafeCalls.nameOnHandles(call.name))) {
            accessThroughUnsafe(call);
            return;
        }
        if (call.owner.equals(METHOD_HANDLE) && (call.name.equals("invoke") || call.name.equals("invokeExact"))) {
            if (Code.isReference(Type.getReturnType(call.desc))) { // its target is checked code, or a bridge
                instructions.insert(call, new Code().op(Opcodes.DUP).call(ForeignCalls.class, "returned").list);
            }
            return;
        }
        if (isOnThread(call, "getContextClassLoader") && isOnThread(call.getPrevious(), "currentThread")) {
            instructions.remove(call.getPrevious());
            replace(call, new Code().call(LoaderCalls.class, "contextLoader"));
            return;
        }
        if (call.owner.equals("java/util/Arrays") && call.name.equals("parallelSort")) {
            call.name = "sort"; // as the JDK does itself, for any array that a search could get through
        }
        ImplicitArguments.supply(instructions, call);
        String found = files.declarerOfMethod(call.owner, call.name, call.desc);
        String declarer = found == null ? call.owner : found;
        Method replacement = Replacements.find(declarer, call);
        if (replacement != null) {
            replaceWith(call, replacement);
        } else if (JdkPolicy.isDropped(declarer, call.name)) {
            Code code = new Code();
            code.spill(Type.getArgumentTypes(call.desc), scratch);
            replace(call, call.getOpcode() == Opcodes.INVOKESTATIC ? code : code.op(Opcodes.POP));
        } else if (Factories.isCopied(call.owner, call.name, call.desc) && !makesSequentialStream(call)) {
            call.owner = Factories.holderFor(call.owner);
            call.itf = false;
        } else if (JdkPolicy.staysReal(declarer, call.name, call.desc)) {
            rewriteCallIntoJdk(call, declarer);
            call.owner = ClassFiles.REAL_PREFIX + call.owner;
        } else if (Substitutes.has(call.owner)
                && (found == null || (call.name.equals("<init>") && !found.equals(call.owner)))) {
            refuse(call, name(declarer, call));
        } else if (files.treatment(declarer) == ClassFiles.Treatment.STAND_IN) {
            if (!Replacements.standInHas(files.loadedName(declarer), call.name, loadedDescriptor(call))) {
                if (JdkPolicy.canDoWithoutStandIn(declarer)) {
                    Code request = new Code().constant(declarer.replace('/', '.'));
                    instructions.insertBefore(call, request.call(Hooks.class, "needsRealClass").list);
                }
                refuse(call, name(declarer, call));
            }
        } else if (!files.isRewritten(declarer) && found != null) { // the JVM says so if there is no such method
            rewriteCallIntoJdk(call, declarer);
        }
    }

    void rewrite(InvokeDynamicInsnNode site) {
        String factory = site.bsm.getOwner();
        if (factory.equals(CONCATENATION)) {
            printParts(site);
        } else if (factory.equals(MethodReferences.LAMBDA_FACTORY)) {
            for (CheckedClass type :
                    loader.initializedByLambdaOf(Type.getReturnType(site.desc).getInternalName())) {
                instructions.insertBefore(site, new Code().constant(type.id()).call(Hooks.class, "initialize").list);
            }
        }
        Type made = Type.getReturnType(site.desc);
        if (Code.isReference(made)) {
            boolean isNew = factory.equals(CONCATENATION)
                    || (factory.equals(MethodReferences.LAMBDA_FACTORY) && !site.desc.startsWith("()"));
            Code code = new Code().op(Opcodes.DUP);
            instructions.insert(
                    site, (isNew ? code.call(Hooks.class, "created") : code.call(ForeignCalls.class, "returned")).list);
        }
        if (factory.equals(RECORD_METHODS)) {
            replace(site, new Code().call(Records.class, Objects.requireNonNull(RECORD_MODELS.get(site.name))));
            return;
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
        boolean harmless =
                isThrowable || JdkPolicy.isHarmless(declarer, call.name, call.desc, files.isInterface(declarer));
        if (!harmless || !loadedDescriptor(call).equals(call.desc)) {
            refuse(call, name(declarer, call));
        } else if (call.name.equals("clone") && declarer.equals(ClassFiles.OBJECT)) {
            Code read = new Code().op(Opcodes.DUP).call(NewObjects.class, "readOriginal");
            instructions.insertBefore(call, read.store(Code.OBJECT, scratch).list);
            Code write = new Code().op(Opcodes.DUP).load(Code.OBJECT, scratch).unbox(Type.getType(Object[].class));
            instructions.insert(call, write.call(NewObjects.class, "writeCopy").list);
        } else if (Buffers.isUsedBy(declarer, call.desc)) {
            watchBuffers(call);
        } else {
            new RealCallRewriter(files, method, call, scratch).rewrite(declarer);
        }
    }

    /** Which bytes such a call uses depends on its buffers' positions, so that is worked out when it is made. */
    private void watchBuffers(MethodInsnNode call) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type result = Type.getReturnType(call.desc);
        Code before = new Code();
        int[] slots = before.spill(arguments, scratch + 1);
        boolean hasReceiver = call.getOpcode() != Opcodes.INVOKESTATIC && !call.name.equals("<init>");
        before.op(hasReceiver ? Opcodes.DUP : Opcodes.ACONST_NULL)
                .array(arguments, slots)
                .constant(call.name);
        before.call(BufferCall.class, "begin").store(Code.OBJECT, scratch);
        instructions.insertBefore(call, before.reload(arguments, slots).list);
        Code after = new Code().op(Code.isReference(result) ? Opcodes.DUP : Opcodes.ACONST_NULL);
        instructions.insert(call, after.load(Code.OBJECT, scratch).call(BufferCall.class, "end").list);
    }

    /** Concatenation would call {@code toString} on its parts unseen. */
    private void printParts(InvokeDynamicInsnNode site) {
        Type[] parts = Type.getArgumentTypes(site.desc);
        Code code = new Code();
        int[] slots = code.spill(parts, scratch);
        for (int i = 0; i < parts.length; i++) {
            code.load(parts[i], slots[i]);
            if (Code.isReference(parts[i]) && !parts[i].equals(Type.getType(String.class))) {
                code.call(Texts.class, "printable");
                parts[i] = Code.OBJECT;
            }
        }
        site.desc = Type.getMethodDescriptor(Type.getReturnType(site.desc), parts);
        instructions.insertBefore(site, code.list);
    }

    /** Passes the handle, the boxed arguments and the access's name to {@link Atomics}, once their types are checked. */
    private void accessThroughHandle(MethodInsnNode call) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Type result = Type.getReturnType(call.desc);
        int site = loader.handleSites()
                .add(new HandleSite(AccessMode.valueFromMethodName(call.name), loadedDescriptor(call), loader));
        Code code = new Code();
        int[] slots = code.spill(arguments, scratch + 1);
        code.op(Opcodes.DUP).store(Code.OBJECT, scratch).array(arguments, slots);
        code.op(Opcodes.DUP2).constant(site).call(HandleCalls.class, "convertArguments");
        code.constant(IntendedRaces.handleAccess(caller, method.name, call.name))
                .call(Atomics.class, "viaHandle");
        if (!Code.isReference(result) && result.getSort() != Type.VOID) {
            code.load(Code.OBJECT, scratch).constant(site).call(HandleCalls.class, "convertResult");
        }
        replace(call, code.unbox(result));
    }

    private void accessThroughUnsafe(MethodInsnNode call) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        Code code = new Code();
        code.array(arguments, code.spill(arguments, scratch));
        code.constant(IntendedRaces.handleAccess(caller, method.name, UnsafeCalls.nameOnHandles(call.name)));
        Type result = Type.getReturnType(call.desc);
        Type value = call.name.startsWith("get") ? result : arguments[arguments.length - 1];
        code.constant((int) value.getDescriptor().charAt(0));
        replace(call, code.call(UnsafeCalls.class, "access").unbox(result));
    }

    private void replaceWith(MethodInsnNode call, Method replacement) {
        if (call.getOpcode() == Opcodes.INVOKESPECIAL && DISPATCHING_MODELS.contains(call.name)) {
            if (call.name.equals("hashCode") && !files.isRewritten(call.owner)) {
                replace(call, new Code().call(Heap.class, "identityHash"));
            }
            return;
        }
        Code code = new Code().call(replacement);
        Type expected = Type.getReturnType(call.desc);
        if (Code.isReference(expected)) {
            code.op(Opcodes.DUP).call(RealObjects.class, "returned");
        }
        replace(call, expected.equals(Type.getReturnType(replacement)) ? code : code.unbox(expected));
    }

    /** The call stays, to keep the code verifiable, but is never reached. */
    private void refuse(AbstractInsnNode call, String what) {
        instructions.insertBefore(call, new Code().constant(what).call(Hooks.class, "unsupported").list);
    }

    /** Such a stream is left to the real JDK, which is quicker. A parallel one needs the copies, which fork checked tasks. */
    private static boolean makesSequentialStream(MethodInsnNode call) {
        return call.owner.equals("java/util/stream/StreamSupport")
                && call.getPrevious().getOpcode() == Opcodes.ICONST_0;
    }

    private static boolean isOnThread(@Nullable AbstractInsnNode instruction, String method) {
        return instruction instanceof MethodInsnNode call
                && call.owner.equals("java/lang/Thread")
                && call.name.equals(method);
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
