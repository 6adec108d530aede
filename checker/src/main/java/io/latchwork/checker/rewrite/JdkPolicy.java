package io.latchwork.checker.rewrite;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of each part of the JDK: a stand-in, a rewritten copy, or the real thing. A call into the real JDK
 * that is not listed here as harmless is unsupported. All names are internal names.
 */
final class JdkPolicy {
    static final String STAND_IN_PREFIX = "io/latchwork/checker/jdk/Model";

    private static final Set<String> STOOD_IN_FOR = Set.of(
            "java/lang/Thread",
            "java/lang/Thread$Builder",
            "java/lang/Thread$Builder$OfPlatform",
            "java/lang/Thread$Builder$OfVirtual",
            "java/lang/Thread$UncaughtExceptionHandler",
            "java/lang/ThreadLocal",
            "java/util/concurrent/CountDownLatch",
            "java/util/concurrent/ForkJoinPool",
            "java/util/concurrent/ForkJoinTask",
            "java/util/concurrent/Semaphore",
            "java/util/concurrent/ThreadFactory",
            "java/util/concurrent/locks/LockSupport",
            "java/util/concurrent/locks/ReentrantLock");

    /** The stand-ins that are only a short cut: the JDK's own code can run in their place. */
    private static final Set<String> OPTIONAL_STAND_INS = Set.of(
            "java/util/concurrent/CountDownLatch",
            "java/util/concurrent/Semaphore",
            "java/util/concurrent/locks/ReentrantLock");

    private static final Pattern COPIED = any(
            "java/util/Abstract(Collection|List|Map|Queue|SequentialList|Set)",
            "java/util/(Array(Deque|List|s)|BitSet|Collections|Dictionary|Enum(Map|Set)|Hashtable|IdentityHashMap)",
            "java/util/((Linked)?Hash(Map|Set)|LinkedList|PriorityQueue|Random|Spliterators|Stack|Tree(Map|Set)|Vector)",
            "java/util/stream/Collectors",
            "java/util/concurrent/(CompletionStage|RejectedExecutionHandler)",
            "jdk/internal/(invoke/MhUtil|util/NullableKeyValueHolder)");

    private static final Pattern CONCURRENT_BUT_REAL = any(
            ".*Exception", ".*/(TimeUnit|ThreadLocalRandom|Flow|ForkJoin.*|CountedCompleter|Recursive.*|Structured.*)");

    private static final Pattern HARMLESS_CLASSES = any(
            "java/lang/(Object|String|(Abstract)?StringBuilder|StringBuffer|Enum|Record|StackTraceElement)",
            "java/lang/(Boolean|Character.*|Byte|Short|Integer|Long|Float|Double|Number|(Strict)?Math)",
            "java/lang/(Thread\\$State|RuntimePermission|reflect/Modifier)",
            "java/util/(Objects|Optional.*|.*SummaryStatistics|StringJoiner|Locale|HexFormat|Base64.*)",
            "java/util/(Arrays|UUID|regex/.*|zip/CRC32C?|stream/StreamSupport|concurrent/TimeUnit)",
            "java/time/(?!Clock|InstantSource).*",
            "java/math/.*",
            "java/nio/(ByteOrder|charset/Charset)",
            "java/io/ObjectStreamField");

    private static final Pattern HARMLESS_INTERFACES = any("java/(lang|util|time|security)/.*", "java/io/.*able");

    private static final Pattern HARMLESS_METHODS = any(
            "java/lang/Class\\.(get(Simple|Type|Canonical|Package)?Name|is[A-Z].*|cast|asSubclass|toString)",
            "java/lang/Class\\.(desiredAssertionStatus|(getC|c)omponentType|getSuperclass|get(Generic)?Interfaces)",
            "java/lang/Class\\.(getDeclaredField|getClassLoader)",
            "java/lang/System\\.(getProperty|getenv|lineSeparator|getSecurityManager|gc)",
            "java/lang/Runtime\\.getRuntime",
            "java/lang/ref/Reference\\.reachabilityFence",
            "java/lang/reflect/Array\\.(newInstance|getLength)",
            "java/lang/reflect/Field\\.(getModifiers|getType|getName|getDeclaringClass|setAccessible)",
            "java/lang/invoke/MethodHandles\\.(lookup|privateLookupIn)",
            "java/lang/invoke/MethodHandles\\$Lookup\\.lookupClass",
            "java/lang/invoke/VarHandle\\.(varType|coordinateTypes|isAccessModeSupported|hasInvokeExactBehavior)",
            "java/io/PrintStream\\.(print.*|format|append|flush)");

    private static final Pattern NOT_REPEATABLE = any(
            ".*\\.(random|randomUUID|now|dateNow|parallel.*)",
            "java/util/random/.*\\.(of|getDefault)",
            "java/time/InstantSource\\.system",
            "java/lang/(ProcessHandle|foreign/|management/).*",
            "java/util/spi/.*");

    /** On arrays of primitives these use the JVM's internals, or nothing but locals, so the real ones are called. */
    private static final Pattern REAL_IN_ARRAYS = any("equals|hashCode|mismatch|compare.*|sort|toString");

    private static final Map<String, String> ALWAYS_FALSE = Map.of("java/util/Arrays$LegacyMergeSort", "userRequested");

    private JdkPolicy() {}

    static @Nullable String standInFor(String name) {
        return STOOD_IN_FOR.contains(name)
                ? STAND_IN_PREFIX + name.substring(name.lastIndexOf('/') + 1)
                : FilePolicy.standInFor(name);
    }

    static boolean canDoWithoutStandIn(String name) {
        return OPTIONAL_STAND_INS.contains(name);
    }

    static String replacedBy(String standIn) {
        return STOOD_IN_FOR.stream()
                .filter(name -> standIn.equals(standInFor(name)))
                .findFirst()
                .orElse(standIn);
    }

    /** Whether a top-level class of the JDK is copied, with all its nested classes. */
    static boolean isCopied(String name, boolean isPublic, boolean isInterface) {
        if (STOOD_IN_FOR.contains(name)) {
            return false;
        }
        if (COPIED.matcher(name).matches()) {
            return true;
        }
        if (name.startsWith("java/util/concurrent/")) {
            return !isInterface && !CONCURRENT_BUT_REAL.matcher(name).matches();
        }
        return !isPublic && name.lastIndexOf('/') == "java/util".length() && name.startsWith("java/util/");
    }

    static boolean isHarmless(String owner, String method, boolean ownerIsInterface) {
        String call = owner + "." + method;
        return !NOT_REPEATABLE.matcher(call).matches()
                && (HARMLESS_CLASSES.matcher(owner).matches()
                        || HARMLESS_METHODS.matcher(call).matches()
                        || FilePolicy.isHarmless(owner, method)
                        || (ownerIsInterface
                                && HARMLESS_INTERFACES.matcher(owner).matches()));
    }

    /** Whether a method of a copied class is to be called on the real class instead. */
    static boolean staysReal(String owner, String method, String descriptor) {
        return owner.equals("java/util/Arrays")
                && (method.startsWith("parallel")
                        || (REAL_IN_ARRAYS.matcher(method).matches() && descriptor.charAt(2) != 'L'));
    }

    /** A copied method that would hide a choice which no search can cover. */
    static boolean isUnseededRandom(String owner, String method, String descriptor) {
        return owner.equals("java/util/Random") && method.equals("<init>") && descriptor.equals("()V");
    }

    static boolean isAlwaysFalse(String owner, String field) {
        return field.equals(ALWAYS_FALSE.get(owner));
    }

    private static Pattern any(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives));
    }
}
