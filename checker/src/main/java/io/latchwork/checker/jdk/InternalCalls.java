package io.latchwork.checker.jdk;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import io.latchwork.checker.runtime.VirtualTime;
import java.lang.ref.Cleaner;
import java.lang.reflect.Field;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** What the copies of the JDK's classes need of its internals, on JDK 17 to 25. An internal object is just null. */
public final class InternalCalls {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe.";
    private static final String ACCESS = "jdk.internal.access.";
    private static final String RANDOM = "java.util.concurrent.ThreadLocalRandom.";
    private static final String RANDOM_ACCESS = ACCESS + "JavaUtilConcurrentTLRAccess.";
    private static final String STRIPED = "java.util.concurrent.atomic.Striped64.";
    private static final String CONTAINER = "jdk.internal.vm.SharedThreadContainer.";

    private InternalCalls() {}

    @Replaces({
        UNSAFE + "getUnsafe",
        ACCESS + "SharedSecrets.getJavaLangAccess",
        ACCESS + "SharedSecrets.getJavaUtilCollectionAccess",
        ACCESS + "SharedSecrets.getJavaUtilConcurrentTLRAccess",
        "jdk.internal.ref.CleanerFactory.cleaner",
        "java.security.AccessController.getContext"
    })
    public static @Nullable Object internalObject() {
        return null;
    }

    @Replaces(CONTAINER + "create")
    public static @Nullable Object internalObject(String name) {
        return null;
    }

    @Replaces(CONTAINER + "start")
    public static void startThread(@Nullable Object container, Object thread) {
        ((ModelThread) thread).start();
    }

    @Replaces(CONTAINER + "close")
    public static void nothing(@Nullable Object container) {}

    @Replaces({"sun.reflect.misc.ReflectUtil.ensureMemberAccess", "jdk.internal.reflect.Reflection.ensureMemberAccess"})
    public static void allowAccess(Class<?> caller, Class<?> owner, @Nullable Object target, int modifiers) {}

    @Replaces("jdk.internal.reflect.Reflection.getCallerClass")
    public static Class<?> callerClass() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.skip(2).findFirst().orElseThrow().getDeclaringClass());
    }

    @Replaces("java.security.AccessController.doPrivileged")
    public static Object privileged(PrivilegedAction<?> action) {
        return action.run();
    }

    @Replaces("java.security.AccessController.doPrivileged")
    public static Object privileged(PrivilegedExceptionAction<?> action) throws Exception {
        return action.run();
    }

    @Replaces(UNSAFE + "objectFieldOffset")
    public static long offset(@Nullable Object unsafe, Class<?> owner, String name) {
        Strand strand = Strand.current();
        CheckedField field = strand.program().field(owner, name);
        if (field == null) {
            throw strand.unsupported("access to the field " + owner.getName() + "." + name);
        }
        return field.id();
    }

    @Replaces(UNSAFE + "objectFieldOffset")
    public static long offset(@Nullable Object unsafe, Field field) {
        return offset(unsafe, field.getDeclaringClass(), field.getName());
    }

    /** An int on JDK 17 and a long on 25. */
    @Replaces(UNSAFE + "arrayBaseOffset")
    public static Object arrayBase(@Nullable Object unsafe, Class<?> arrayType) {
        return 0;
    }

    @Replaces(UNSAFE + "arrayIndexScale")
    public static int arrayScale(@Nullable Object unsafe, Class<?> arrayType) {
        return 1;
    }

    @Replaces(UNSAFE + "park")
    public static void park(@Nullable Object unsafe, boolean absolute, long time) {
        ThreadControl.current().park(null, absolute ? Timeouts.until(time) : time == 0 ? VirtualTime.FOREVER : time);
    }

    @Replaces("java.util.concurrent.atomic.AtomicLong.VMSupportsCS8")
    public static boolean hasLongCompareAndSet() {
        return true;
    }

    @Replaces("java.util.concurrent.ForkJoinPool.managedBlock")
    public static void block(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        while (!blocker.isReleasable() && !blocker.block()) {
            Thread.onSpinWait();
        }
    }

    @Replaces({RANDOM + "getProbe", STRIPED + "getProbe"})
    public static int probe() {
        return ModelThread.currentThread().threadLocalRandomProbe;
    }

    @Replaces(RANDOM_ACCESS + "getThreadLocalRandomProbe")
    public static int probe(@Nullable Object access) {
        return probe();
    }

    @Replaces(RANDOM_ACCESS + "advanceThreadLocalRandomProbe")
    public static int advanceProbe(@Nullable Object access, int probe) {
        return advanceProbe(probe);
    }

    @Replaces({RANDOM + "advanceProbe", STRIPED + "advanceProbe"})
    public static int advanceProbe(int probe) {
        Strand.current().noteEffect();
        int next = (probe * 0x2C9277B5 + 1) | Integer.MIN_VALUE;
        ModelThread.currentThread().threadLocalRandomProbe = next;
        return next;
    }

    @Replaces(RANDOM + "nextSecondarySeed")
    public static int nextSeed() {
        return Integer.rotateLeft(advanceProbe(probe()), Short.SIZE);
    }

    @Replaces(RANDOM_ACCESS + "nextSecondaryThreadLocalRandomSeed")
    public static int nextSeed(@Nullable Object access) {
        return nextSeed();
    }

    @Replaces("java.util.concurrent.ForkJoinWorkerThread.hasKnownQueuedWork")
    public static boolean isBusyWorker() {
        return false;
    }

    /** Nothing becomes unreachable during an execution, so the action runs only on request. */
    @Replaces("java.lang.ref.Cleaner.register")
    public static Cleaner.Cleanable register(@Nullable Object cleaner, Object watched, Runnable action) {
        return action::run;
    }

    @Replaces(ACCESS + "JavaLangAccess.getEnumConstantsShared")
    public static Object @Nullable [] enumConstants(@Nullable Object access, Class<?> type) {
        return ObjectCalls.enumConstants(type);
    }

    @Replaces(ACCESS + "JavaUtilCollectionAccess.listFromTrustedArray")
    public static List<Object> listOf(@Nullable Object access, Object[] elements) {
        LentArrays.read(null, elements, 0, elements.length);
        return List.of(elements);
    }

    /** Any seed but zero, which would send the JDK to the clock. {@link IterationOrder} replaces what comes of it. */
    @Replaces("jdk.internal.misc.CDS.getRandomSeedForDumping")
    public static long seed() {
        return 1;
    }

    @Replaces("jdk.internal.misc.CDS.initializeFromArchive")
    public static void noArchive(Class<?> type) {}

    @Replaces("jdk.internal.util.ArraysSupport.newLength")
    public static int newLength(int length, int neededGrowth, int preferredGrowth) {
        return Math.addExact(length, Math.max(neededGrowth, preferredGrowth));
    }

    @Replaces("jdk.internal.util.Preconditions.checkIndex")
    public static int checkIndex(int index, int length, @Nullable Object formatter) {
        return Objects.checkIndex(index, length);
    }
}
