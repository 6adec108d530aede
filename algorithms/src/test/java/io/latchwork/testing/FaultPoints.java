package io.latchwork.testing;

import io.latchwork.internal.Headroom;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Rewrites a method of the library so that it calls {@link Victim} at each allocation and call. */
final class FaultPoints extends MethodVisitor {
    /** How many frames each check is taken to reserve: a page holds 16 interpreted frames of 256 bytes. */
    private static final Map<String, Integer> RESERVED =
            Map.of("forWaking", 16, "forLock", 32, "forOperation", 48, "forTransaction", 64);

    /** How many frames a call into the JDK is taken to need. */
    private static final int JDK_FRAMES = 4;

    /** Every call into the JDK is taken to allocate, except these. */
    private static final Pattern ALLOCATES_NOTHING = Pattern.compile(String.join(
            "|",
            "java/lang/(Math|invoke/VarHandle)\\..*",
            "java/lang/(Object|Record|Enum)\\.(<init>|getClass|ordinal)",
            "java/lang/Thread\\.(currentThread|getId|interrupted|interrupt|isInterrupted|isAlive|yield|onSpinWait)",
            "java/lang/System\\.(nanoTime|arraycopy|identityHashCode)",
            "java/lang/(Integer|Long)\\.(numberOf.*|bitCount|.*OneBit|compare.*|rotate.*|divideUnsigned)",
            "java/lang/Integer\\.toUnsignedLong|java/util/Properties\\.remove",
            "java/lang/Runnable\\.run|jdk/jfr/FlightRecorder\\.isInitialized",
            "java/util/function/.*",
            "java/util/zip/CRC32C\\.(reset|update|getValue)",
            "java/util/Objects\\.(requireNonNull|checkIndex|checkFromIndexSize)",
            "java/util/Arrays\\.(fill|binarySearch)",
            "java/util/concurrent/(atomic/.*|locks/LockSupport\\..*|TimeUnit\\.(convert|toNanos))",
            "java/nio/ByteBuffer\\.(get.*|put.*|position|limit|flip|clear|remaining|hasRemaining|capacity)",
            "java/.*\\.(hashCode|equals|size|isEmpty|hasNext)",
            "java/util/\\w*(List|Map|Set|Deque)\\.(get|set|remove|clear|contains.*|poll.*|peek.*)"));

    FaultPoints(MethodVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        super.visitTypeInsn(opcode, type);
        // After the instruction, because a stack map names a new object by the place of its NEW.
        if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
            allocation();
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        super.visitIntInsn(opcode, operand);
        if (opcode == Opcodes.NEWARRAY) {
            allocation();
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String type, int dimensions) {
        super.visitMultiANewArrayInsn(type, dimensions);
        allocation();
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
        allocation(); // even a lambda that captures nothing allocates when it is first linked
        hook("call", JDK_FRAMES);
        super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
        if (owner.equals(Type.getInternalName(Headroom.class)) && RESERVED.containsKey(name)) {
            hook("reserve", RESERVED.get(name));
        } else if (owner.startsWith("io/latchwork/")) {
            hook("call", 1);
        } else if (!name.equals("onSpinWait")) {
            if (!ALLOCATES_NOTHING.matcher(owner + "." + name).matches()) {
                allocation();
            }
            hook("call", JDK_FRAMES);
        }
        super.visitMethodInsn(opcode, owner, name, type, onInterface);
    }

    private void allocation() {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Victim.class), "allocate", "()V", false);
    }

    private void hook(String name, int frames) {
        super.visitIntInsn(Opcodes.BIPUSH, frames);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Victim.class), name, "(I)V", false);
    }
}
