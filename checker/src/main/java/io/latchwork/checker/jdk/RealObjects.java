package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Hooks;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The state of objects whose classes are not rewritten. All of an object's state is one plain variable, which its
 * constructor writes and each call reads or writes. A class can change unless it is listed here as one that cannot.
 */
public final class RealObjects {
    private enum Kind {
        /** Checked code, or a stand-in: it accounts for its own accesses. */
        CHECKED,
        IMMUTABLE,
        MUTABLE,
        /** Even a look moves it on, as with a stream. */
        CHANGED_BY_EVERY_CALL,
        /** Its methods hold its monitor. */
        SYNCHRONIZED,
        /** Its message is written once. Its cause, stack and suppressed exceptions are guarded by its monitor. */
        THROWABLE
    }

    private static final Pattern IMMUTABLE = Pattern.compile(String.join(
            "|",
            ".*\\$\\$Lambda.*",
            "java\\.lang\\.(Object|String|Class|Boolean|Character.*|Byte|Short|Integer|Long|Float|Double)",
            "java\\.lang\\.(StackTraceElement|Runtime.*|String\\$CaseInsensitiveComparator|ProcessEnvironment.*)",
            "java\\.lang\\.(invoke|constant|reflect)\\..*|sun\\.reflect\\.generics\\..*",
            "java\\.time\\.(?!format\\.DateTimeFormatterBuilder).*",
            "java\\.math\\..*|java\\.nio\\.ByteOrder|(java\\.nio\\.charset|sun\\.nio\\.cs)\\.(?!.*(De|En)coder).*",
            "java\\.lang\\.(Module|Package|StackWalker|StackFrameInfo|ThreadGroup)|java\\.net\\.UR[IL]|java\\.security\\.(ProtectionDomain|CodeSource)",
            "java\\.util\\.(Currency|logging\\.(Level|Logger|LogManager\\$RootLogger))|(sun\\.util\\.logging|jdk\\.internal\\.logger)\\..*",
            "java\\.util\\.(Optional.*|Locale|Locale\\$LanguageRange|UUID|HexFormat|Base64\\$(En|De)coder)",
            "java\\.util\\.(KeyValueHolder|Comparators.*|AbstractMap\\$[12]|Spliterators\\$EmptySpliterator.*)",
            "java\\.nio\\.file\\.(FileSystem|SimpleFileVisitor|attribute\\.FileTime)|java\\.lang\\.ProcessHandleImpl.*",
            "java\\.util\\.regex\\.(Pattern|Matcher\\$ImmutableMatchResult)",
            "java\\.util\\.Collections\\$(Reverse\\w*|Empty\\w*|Singleton\\w*|Unmodifiable\\w*(\\$\\w*Entry(Set)?)*)",
            "java\\.util\\.ImmutableCollections\\$(List12|ListN|SubList|Set12|SetN|Map1|MapN|MapN\\$1)",
            "java\\.util\\.(ReverseOrderListView(\\$Rand)?|stream\\.Collectors\\$CollectorImpl)"));

    private static final Set<Class<?>> STATELESS_BASES =
            Set.of(Object.class, Record.class, Enum.class, Number.class, InputStream.class, OutputStream.class);

    private static final ClassValue<Kind> KINDS = new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
            return kindOf(type);
        }
    };

    private static final ClassValue<Set<String>> OVERRIDDEN = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Arrays.stream(type.getMethods())
                    .filter(method -> !isJdk(method.getDeclaringClass()))
                    .map(Method::getName)
                    .collect(Collectors.toUnmodifiableSet());
        }
    };

    private RealObjects() {}

    /** What a call returns is new, and so was written by the calling thread, if the execution has not met it before. */
    public static void returned(@Nullable Object result) {
        // An exception that is new to the checker may have been thrown on any thread.
        if (result != null && !(result instanceof Throwable) && canChange(result) && ForeignCalls.adopt(result)) {
            constructed(result);
        }
        ForeignCalls.returned(result);
    }

    /** After a constructor of the JDK. */
    public static void constructed(Object object) {
        if (canChange(object)) {
            ForeignCalls.accessContents(object, true);
        }
    }

    /** Before a call on the object that takes no lock. */
    public static void use(@Nullable Object object, boolean changes) {
        if (object != null) {
            switch (KINDS.get(object.getClass())) {
                case CHECKED, IMMUTABLE -> {}
                case MUTABLE -> {
                    ForeignCalls.adopt(object); // such as the consumer that a stream hands to checked code
                    ForeignCalls.accessContents(object, changes);
                }
                case CHANGED_BY_EVERY_CALL -> ForeignCalls.accessContents(object, true);
                case SYNCHRONIZED -> unlock(lockAndUse(object, "", changes));
                case THROWABLE -> ForeignCalls.accessContents(object, false);
            }
        }
    }

    /** Before a call of a method that may be synchronized. Returns what to {@link #unlock} after it. */
    public static @Nullable Object lockAndUse(@Nullable Object object, String method, boolean changes) {
        if (object instanceof StringBuffer) {
            Hooks.monitorEnter(object);
            ForeignCalls.accessContents(object, changes);
            return object;
        }
        if (object instanceof Throwable && !OVERRIDDEN.get(object.getClass()).contains(method)) {
            Hooks.monitorEnter(object);
            ForeignCalls.accessContents(object, false);
            ForeignCalls.accessGuardedPart(object, changes);
            return object;
        }
        use(object, changes);
        return null;
    }

    public static void unlock(@Nullable Object locked) {
        if (locked != null) {
            Hooks.monitorExit(locked);
        }
    }

    /** Before a call that is given the object. */
    public static void pass(@Nullable Object receiver, @Nullable Object argument, boolean changes) {
        if (runsRealCode(receiver)) {
            use(argument, changes);
        }
    }

    /** Whether the object has state that only the JDK's code can see, and that can change. */
    public static boolean canChange(Object object) {
        Kind kind = KINDS.get(object.getClass());
        return kind != Kind.CHECKED && kind != Kind.IMMUTABLE;
    }

    /** Null stands for a static method or a constructor. */
    static boolean runsRealCode(@Nullable Object receiver) {
        return receiver == null || KINDS.get(receiver.getClass()) != Kind.CHECKED;
    }

    static boolean isJdk(Class<?> type) {
        return type.getModule().isNamed() && type.getModule().getName().matches("(java|jdk)\\..*");
    }

    private static Kind kindOf(Class<?> type) {
        if (type.isArray()) {
            return Kind.IMMUTABLE; // its elements are variables of their own
        }
        if (Proxy.isProxyClass(type)) {
            return Kind.CHECKED;
        }
        if (!isJdk(type)) {
            Class<?> parent = type.getSuperclass();
            return STATELESS_BASES.contains(parent) ? Kind.CHECKED : KINDS.get(parent);
        }
        if (Throwable.class.isAssignableFrom(type)) {
            return Kind.THROWABLE;
        }
        if (type == StringBuffer.class) {
            return Kind.SYNCHRONIZED;
        }
        if (BaseStream.class.isAssignableFrom(type)
                || type.getName().matches("java\\.util\\.Spliterators\\$\\d+Adapter")) {
            return Kind.CHANGED_BY_EVERY_CALL;
        }
        // Checked code cannot read back what it prints, and Java does not promise that printing takes a lock.
        boolean immutable = Enum.class.isAssignableFrom(type)
                || ClassLoader.class.isAssignableFrom(type)
                || PrintStream.class.isAssignableFrom(type)
                || IMMUTABLE.matcher(type.getName()).matches();
        return immutable ? Kind.IMMUTABLE : Kind.MUTABLE;
    }
}
