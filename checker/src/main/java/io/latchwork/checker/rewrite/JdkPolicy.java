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
            "java/lang/InheritableThreadLocal",
            "java/lang/Thread",
            "java/lang/Thread$Builder",
            "java/lang/Thread$Builder$OfPlatform",
            "java/lang/Thread$Builder$OfVirtual",
            "java/lang/Thread$UncaughtExceptionHandler",
            "java/lang/ThreadLocal",
            "java/util/concurrent/CountDownLatch",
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
            "java/util/Timer(Task)?",
            "java/io/(Reader|Writer|(ByteArray|Filter|Piped)(In|Out)putStream|SequenceInputStream|StreamTokenizer)",
            "jdk/internal/(invoke/MhUtil|misc/InternalLock|util/(NullableKeyValueHolder|ByteArray|ModifiedUtf))",
            "sun/misc/Unsafe");

    private static final Pattern CONCURRENT_BUT_REAL = any(".*Exception", ".*/(TimeUnit|Flow|Structured.*)");

    private static final Pattern HARMLESS_CLASSES = any(
            "java/lang/(Object|String|(Abstract)?StringBuilder|StringBuffer|Enum|Record|StackTraceElement)",
            "java/lang/(Boolean|Character.*|Byte|Short|Integer|Long|Float|Double|Number|(Strict)?Math)",
            "java/lang/(Thread\\$State|RuntimePermission|Class|Package|Module|StackWalker.*|Runtime\\$Version)",
            "java/lang/reflect/(Modifier|AccessibleObject|Executable|Field|Method|Constructor|Parameter|RecordComponent|Proxy)",
            "java/lang/invoke/(MethodType|MethodHandle|MethodHandles|MethodHandles\\$Lookup|LambdaMetafactory|(Constant)?CallSite)",
            "java/lang/invoke/SerializedLambda",
            "java/util/(Objects|Optional.*|.*SummaryStatistics|StringJoiner|StringTokenizer|Locale|HexFormat|Base64.*)",
            "java/util/(Arrays|UUID|regex/.*|zip/(CRC32C?|Adler32)|stream/StreamSupport|concurrent/TimeUnit)",
            "java/util/(Date|Calendar|TimeZone|Currency|EventObject|SplittableRandom|logging/(Level|LogRecord))",
            "java/lang/System\\$Logger\\$Level",
            "java/(time|math|text|nio/charset)/.*",
            "java/nio/(ByteOrder|\\w*Buffer)",
            "java/net/URI",
            "java/security/(MessageDigest|ProtectionDomain|CodeSource)",
            "java/io/(ObjectStreamField|InputStream|OutputStream)");

    private static final Pattern HARMLESS_INTERFACES =
            any("java/(lang|util|time|security)/.*", "java/io/(.*able|Data(In|Out)put)");

    private static final Pattern HARMLESS_METHODS = any(
            "java/lang/ClassLoader\\.(<init>|getResource.*|resources|getName|getPlatformClassLoader|loadClass|findClass)",
            "java/lang/System\\.(getenv|lineSeparator|getSecurityManager|getLogger)",
            "java/lang/Runtime\\.(getRuntime|version)",
            "java/lang/ThreadGroup\\.(getName|getMaxPriority|isDaemon|isDestroyed)",
            "java/lang/reflect/Array\\.(newInstance|getLength)",
            "java/lang/invoke/VarHandle\\.(varType|coordinateTypes|isAccessModeSupported|hasInvokeExactBehavior)",
            "java/util/Scanner\\.(?!<init>).*",
            "java/util/Formatter\\.(format|toString|out|flush|close|locale)",
            "java/util/logging/Logger\\.(get(Anonymous)?Logger|getGlobal|getName|getLevel|getParent|isLoggable)",
            "java/net/URL\\.(get(Protocol|Path|File)|toString|toExternalForm|toURI)",
            "java/net/URLConnection\\.setUseCaches",
            "java/io/PrintStream\\.(<init>|print.*|format|append|flush|write.*|checkError|charset|close)");

    /** Constructors that are harmless although others of their class open a file. */
    private static final Pattern HARMLESS_CONSTRUCTORS = any(
            "java/util/Formatter\\((Ljava/lang/Appendable;)?(Ljava/util/Locale;)?\\)V",
            "java/util/Scanner\\(Ljava/(lang/(String|Readable)|io/InputStream);.*");

    /** A logger of the JDK stays real, and would call its handlers unseen. So what is logged goes nowhere. */
    private static final Pattern DROPPED = any(
            "java/util/logging/Logger\\.(log(p|rb)?|severe|warning|info|config|fine(r|st)?|entering|exiting|throwing)",
            "java/util/logging/Logger\\.(setLevel|setUseParentHandlers)",
            "java/lang/System\\$Logger\\.log",
            "java/lang/Runtime\\.addShutdownHook",
            "java/security/AccessController\\.checkPermission",
            "sun/misc/Unsafe\\.beforeMemoryAccess",
            "jdk/internal/reflect/Reflection\\.registerMethodsToFilter");

    /** These would load code that is not rewritten, or reach a variable unseen. */
    private static final Pattern ESCAPING = any(
            "java/lang/invoke/MethodHandles\\.(.*VarHandle.*|varHandle.*|.*Coordinates|filterValue)",
            "java/lang/invoke/MethodHandles\\$Lookup\\.(define.*|bind)");

    private static final Pattern NOT_REPEATABLE = any(
            ".*\\.(random|randomUUID|now|dateNow|parallel.*)",
            "java/util/random/.*\\.(of|getDefault)",
            "java/time/Clock\\.tick(Millis|Seconds|Minutes)",
            "java/util/(Locale|TimeZone)\\.setDefault",
            "java/util/Calendar\\.getInstance",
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
        return !isPublic && name.matches("java/util/(stream/)?\\w+");
    }

    static boolean isDropped(String owner, String method) {
        return DROPPED.matcher(owner + "." + method).matches();
    }

    static boolean isHarmless(String owner, String method, String descriptor, boolean ownerIsInterface) {
        String call = owner + "." + method;
        if (method.equals("now") && descriptor.startsWith("(Ljava/time/Clock;)")) {
            return true;
        }
        return !NOT_REPEATABLE.matcher(call).matches()
                && !ESCAPING.matcher(call).matches()
                && ((method.equals("<init>")
                                && HARMLESS_CONSTRUCTORS
                                        .matcher(owner + descriptor)
                                        .matches())
                        || HARMLESS_CLASSES.matcher(owner).matches()
                        || HARMLESS_METHODS.matcher(call).matches()
                        || FilePolicy.isHarmless(owner, method)
                        || (ownerIsInterface
                                && HARMLESS_INTERFACES.matcher(owner).matches()));
    }

    /** Whether a method of a copied class is to be called on the real class instead. */
    static boolean staysReal(String owner, String method, String descriptor) {
        return owner.equals("java/util/Arrays")
                && REAL_IN_ARRAYS.matcher(method).matches()
                && descriptor.charAt(2) != 'L';
    }

    static boolean isAlwaysFalse(String owner, String field) {
        return field.equals(ALWAYS_FALSE.get(owner));
    }

    private static Pattern any(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives));
    }
}
