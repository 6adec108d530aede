package io.latchwork.checker.rewrite;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.IADD;

import io.latchwork.checker.jdk.LentArrays;
import io.latchwork.checker.jdk.NaturalOrder;
import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.jdk.Stacks;
import io.latchwork.checker.jdk.Texts;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Surrounds one call that may run real JDK code with the accesses that the code makes: to its receiver, to its
 * arguments and to what it returns. The call changes each object that can change, unless it is declared here not to.
 */
final class RealCallRewriter {
    private static final Pattern ONLY_READS_RECEIVER = Pattern.compile(String.join(
            "|",
            "(get|is|has|contains|codePoint).*|equals|hashCode|toString|size|length|capacity|charAt|indexOf|lastIndexOf|substring",
            "subSequence|compareTo|offsetByCodePoints|iterator|stream|forEach|toArray|keySet|values|entrySet",
            "(next|previous)Index|estimateSize|characteristics|printStackTrace",
            "group|groupCount|namedGroups|start|end|pattern|hitEnd|requireEnd|region(Start|End)|toMatchResult"));
    private static final Pattern ONLY_READ_AS_ARGUMENTS = Pattern.compile(
            "java/lang/(CharSequence|StringBuilder|StringBuffer|Iterable)|java/util/(Collection|Map|StringJoiner|.*Statistics)");
    private static final Pattern NEVER_CHANGES = Pattern.compile("java/(lang/(Object|String|Class|Enum|Record|Number"
            + "|Boolean|Character|Byte|Short|Integer|Long|Float|Double)|util/(Optional.*|concurrent/TimeUnit))");
    private static final Pattern MAKES_TEXT = Pattern.compile("java/(lang/(String\\.(valueOf|format.*|join)"
            + "|String(Builder|Buffer)\\.(append|insert)|AssertionError\\.<init>)"
            + "|util/Objects\\.toString|io/PrintStream\\..*)");
    private static final Set<String> MAY_BE_STRING_BUFFER =
            Set.of("java/lang/StringBuffer", "java/lang/Appendable", "java/lang/CharSequence", "java/lang/Comparable");
    private static final Set<String> LOCK_A_THROWABLE = Set.of(
            "getCause",
            "initCause",
            "addSuppressed",
            "getSuppressed",
            "getStackTrace",
            "setStackTrace",
            "fillInStackTrace",
            "printStackTrace");

    private final ClassFiles files;
    private final MethodNode method;
    private final MethodInsnNode call;
    private final Type[] arguments;
    private final boolean hasReceiver;
    private final Code spill = new Code();
    private final Code before = new Code();
    private final Code after = new Code();
    private final int receiver;
    private final int monitor;
    private final int result;
    private final int[] slots;

    RealCallRewriter(ClassFiles files, MethodNode method, MethodInsnNode call, int scratch) {
        this.files = files;
        this.method = method;
        this.call = call;
        this.arguments = Type.getArgumentTypes(call.desc);
        this.hasReceiver = call.getOpcode() != Opcodes.INVOKESTATIC && !call.name.equals("<init>");
        this.receiver = scratch;
        this.monitor = scratch + 1;
        this.result = scratch + 2;
        this.slots = spill.spill(arguments, scratch + 3);
    }

    void rewrite(String declarer) {
        // Making text can run checked code, so it comes first. Nothing but the call follows the other accesses.
        int[] lent = IntStream.range(0, arguments.length)
                .filter(index -> Code.isReference(arguments[index]) && !substitute(index))
                .toArray();
        boolean locks = hasReceiver && useReceiver(declarer);
        Arrays.stream(lent).forEach(this::passArgument);
        takeResult();
        if (before.list.size() > 0 || Type.getReturnType(call.desc).getSort() == Type.ARRAY) {
            spill.op(hasReceiver ? DUP : Opcodes.ACONST_NULL).store(Code.OBJECT, receiver);
            method.instructions.insertBefore(call, spill.list);
            method.instructions.insertBefore(call, before.reload(arguments, slots).list);
        }
        method.instructions.insert(call, after.list);
        if (locks) {
            unlockAfterCall();
        }
    }

    /** Returns whether the call may hold the receiver's monitor. */
    private boolean useReceiver(String declarer) {
        if (NEVER_CHANGES.matcher(declarer).matches()) {
            return false;
        }
        boolean isThrowable = files.lineage(declarer).contains("java/lang/Throwable");
        boolean locks = isThrowable ? LOCK_A_THROWABLE.contains(call.name) : MAY_BE_STRING_BUFFER.contains(call.owner);
        boolean changes = !ONLY_READS_RECEIVER.matcher(call.name).matches();
        before.load(Code.OBJECT, receiver);
        if (locks) {
            // An override is checked code, and comes here again if it calls the method that it overrides.
            before.constant(call.getOpcode() == Opcodes.INVOKESPECIAL ? "" : call.name);
            before.constant(changes).call(RealObjects.class, "lockAndUse").store(Code.OBJECT, monitor);
        } else {
            before.constant(changes).call(RealObjects.class, "use");
        }
        return locks;
    }

    /** Replaces an argument that the JDK would use unseen, and returns whether it did. */
    private boolean substitute(int index) {
        String type = arguments[index].getInternalName();
        boolean makesText = MAKES_TEXT.matcher(call.owner + "." + call.name).matches();
        Class<?> model = Texts.class;
        String hook;
        if (makesText && type.equals(ClassFiles.OBJECT)) {
            hook = "printable";
        } else if (makesText && type.startsWith("[L")) {
            hook = "printableElements";
        } else if (makesText && type.equals("java/lang/Iterable")) {
            hook = "printableItems";
        } else if (type.equals("java/lang/CharSequence") && call.owner.startsWith("java/util/regex/")) {
            hook = "watched";
        } else if (type.equals("java/util/Comparator") && call.name.equals("sort")) {
            model = NaturalOrder.class;
            hook = "ifNull";
        } else {
            return false;
        }
        before.load(Code.OBJECT, slots[index]).call(model, hook);
        before.unbox(arguments[index]).store(Code.OBJECT, slots[index]);
        return true;
    }

    /** The JDK knows nothing of a mere {@code Object}, and can only store it, print it or compare it. */
    private void passArgument(int index) {
        String type = arguments[index].getInternalName();
        if (type.startsWith("[")) {
            lend(index, ArrayUse.of(call.owner, call.name, arguments, index));
        } else if (type.equals(ClassFiles.OBJECT) && call.name.startsWith("compare")) {
            pass(index, false);
        } else if (!NEVER_CHANGES.matcher(type).matches() && !files.isRewritten(type)) {
            boolean onlyRead = ONLY_READ_AS_ARGUMENTS.matcher(type).matches();
            pass(index, !onlyRead || call.owner.equals("java/util/regex/Matcher"));
        }
    }

    private void pass(int index, boolean changes) {
        before.load(Code.OBJECT, receiver).load(Code.OBJECT, slots[index]);
        before.constant(changes).call(RealObjects.class, "pass");
    }

    private void lend(int index, ArrayUse use) {
        if (!use.fills()) {
            pushPart(before, index, use).call(LentArrays.class, "read");
            return;
        }
        before.load(Code.OBJECT, receiver).load(Code.OBJECT, slots[index]).call(LentArrays.class, "beforeFilling");
        if (use.part() == ArrayUse.Part.AS_LONG_AS_RESULT) {
            after.op(DUP).store(Type.INT_TYPE, result);
        }
        pushPart(after, index, use).call(LentArrays.class, "filled");
    }

    /** Pushes the receiver, the array, the first index and the one after the last. */
    private Code pushPart(Code code, int index, ArrayUse use) {
        code.load(Code.OBJECT, receiver).load(Code.OBJECT, slots[index]);
        if (use.first() == ArrayUse.NONE) {
            code.constant(0);
        } else {
            number(code, use.first());
        }
        return switch (use.part()) {
            case WHOLE -> code.constant(Integer.MAX_VALUE);
            case COUNTED -> number(code.op(DUP), use.second()).op(IADD);
            case BETWEEN -> number(code, use.second());
            case AS_LONG_AS_TEXT -> number(number(code.op(DUP), 1).op(IADD), 0).op(Opcodes.ISUB);
            case AS_LONG_AS_RESULT -> code.op(DUP).load(Type.INT_TYPE, result).op(IADD);
            case CODE_POINT_AT -> code.op(DUP).load(Code.OBJECT, slots[index]).call(LentArrays.class, "endOfCodePoint");
            case CODE_POINT_BEFORE ->
                number(code.load(Code.OBJECT, slots[index]).call(LentArrays.class, "startOfCodePoint"), use.first());
            case COLLECTION ->
                code.load(Code.OBJECT, receiver).load(Code.OBJECT, slots[index]).call(LentArrays.class, "endOfCopy");
        };
    }

    private Code number(Code code, int argument) {
        return code.load(Type.INT_TYPE, slots[argument]);
    }

    private void takeResult() {
        Type type = Type.getReturnType(call.desc);
        if (call.name.equals("getStackTrace") && type.equals(Type.getType(StackTraceElement[].class))) {
            after.call(Stacks.class, "withoutOurs");
        }
        if (call.name.equals("newInstance")) {
            after.op(DUP).call(LentArrays.class, "allocated");
        } else if (type.getSort() == Type.ARRAY) {
            boolean mayBeArgument = arguments.length == 1 && arguments[0].getSort() == Type.ARRAY;
            after.op(DUP).load(Code.OBJECT, receiver);
            (mayBeArgument ? after.load(Code.OBJECT, slots[0]) : after.op(Opcodes.ACONST_NULL))
                    .call(LentArrays.class, "made");
        } else if (Code.isReference(type)) {
            after.op(DUP).call(RealObjects.class, "returned");
        }
    }

    /** The handler lies beside the call, so that the method's own handlers cover it too. */
    private void unlockAfterCall() {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        LabelNode handler = new LabelNode();
        LabelNode returned = new LabelNode();
        Code code = new Code().add(end).add(new JumpInsnNode(Opcodes.GOTO, returned));
        unlock(code.add(handler)).op(Opcodes.ATHROW);
        unlock(code.add(returned));
        method.instructions.insertBefore(call, start);
        method.instructions.insert(call, code.list);
        method.tryCatchBlocks.add(0, new TryCatchBlockNode(start, end, handler, null));
    }

    private Code unlock(Code code) {
        return code.load(Code.OBJECT, monitor).call(RealObjects.class, "unlock");
    }
}
