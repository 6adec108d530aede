package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Accounts for what a call into code that is not rewritten does to its receiver and to the arrays that it is given. */
public final class ForeignCalls {
    private static final Pattern UNCHANGING = Pattern.compile(String.join(
            "|",
            ".*\\$\\$Lambda.*",
            "java\\.lang\\.(Object|String|Class|Boolean|Character|Byte|Short|Integer|Long|Float|Double)",
            "java\\.lang\\.(StackTraceElement|Runtime|String\\$CaseInsensitiveComparator|invoke\\..*)",
            "java\\.(time|math|nio\\.charset)\\..*",
            "java\\.util\\.(Optional.*|Locale|UUID|KeyValueHolder|regex\\.Pattern|Comparators.*)",
            "java\\.util\\.Collections\\$(Reverse|Empty).*",
            "java\\.util\\.ImmutableCollections\\$(List12|ListN|SubList|Set12|SetN|Map1|MapN|MapN\\$1)",
            "java\\.util\\.stream\\..*",
            "java\\.util\\.AbstractMap\\$[12]",
            "io\\.latchwork\\.checker\\.jdk\\..*"));

    private static final Set<String> QUERIES = Set.of(
            "toString",
            "hashCode",
            "equals",
            "length",
            "isEmpty",
            "charAt",
            "indexOf",
            "lastIndexOf",
            "substring",
            "subSequence",
            "compareTo",
            "size",
            "get",
            "contains",
            "containsKey",
            "iterator",
            "stream",
            "forEach",
            "hasNext",
            "getKey",
            "getValue",
            "toArray");

    private static final Set<String> READ_THEIR_PARTS = Set.of("toString", "compare", "sorted");

    private static final ClassValue<Boolean> HAS_HIDDEN_STATE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            boolean checked = type.getClassLoader() != null
                    && Trace.LOADER_NAME.equals(type.getClassLoader().getName());
            return !checked
                    && !type.isArray()
                    && !Enum.class.isAssignableFrom(type)
                    && !Throwable.class.isAssignableFrom(type)
                    && !PrintStream.class.isAssignableFrom(type)
                    && !UNCHANGING.matcher(type.getName()).matches();
        }
    };

    private ForeignCalls() {}

    /** A call on a JDK object that can change, such as a {@code StringBuilder}, is a plain access to all of it. */
    public static void beforeCall(@Nullable Object receiver, String method) {
        if (receiver != null && READ_THEIR_PARTS.contains(method) && holdsOthers(receiver)) {
            mayReadHiddenState();
        }
        if (receiver == null || !HAS_HIDDEN_STATE.get(receiver.getClass())) {
            return;
        }
        Strand strand = Strand.current();
        Cell contents = strand.execution.heap.of(receiver).contents();
        if (receiver instanceof StringBuffer) {
            strand.perform(Request.access(method, contents, Mode.VOLATILE, seen -> new Object()));
        } else if (QUERIES.contains(method)) {
            Accesses.read(strand, contents, Mode.PLAIN);
        } else {
            Accesses.record(strand, contents, Mode.PLAIN, new Object());
        }
    }

    /** Every reference that the real JDK returns comes here, unless it is known to be new. */
    public static void returned(@Nullable Object result) {}

    /** Comes before a call that may read a JDK object that can change, with no access to show for it. */
    public static void mayReadHiddenState() {}

    private static boolean holdsOthers(Object object) {
        return object.getClass().getClassLoader() == null && !Values.isSelfContained(object);
    }

    /** The callee may read every element. */
    public static void lendArray(@Nullable Object array) {
        for (int index = 0; array != null && index < Array.getLength(array); index++) {
            Hooks.readElement(array, index);
            if (array instanceof Object[] rows && rows[index] != null && rows[index] != array) {
                if (holdsOthers(rows[index])) {
                    mayReadHiddenState();
                }
                lendIfPrimitiveRow(rows[index]);
            }
        }
    }

    /** The callee has written the elements that differ. */
    public static void takeBackArray(@Nullable Object array) {
        for (int index = 0; array != null && index < Array.getLength(array); index++) {
            Strand strand = Strand.current();
            Cell cell = Heap.element(strand, array, index);
            Object value = Cell.realElement(array, index);
            if (!cell.type().same(value, cell.latestValue())) {
                Accesses.record(strand, cell, Mode.PLAIN, value);
            }
        }
    }

    /** {@code System.arraycopy}. */
    public static void copyArray(Object from, int fromIndex, Object to, int toIndex, int length) {
        boolean inRange = from.getClass().isArray()
                && to.getClass().isArray()
                && (fromIndex | toIndex | length) >= 0
                && length <= Math.min(Array.getLength(from) - fromIndex, Array.getLength(to) - toIndex);
        Strand strand = Strand.current();
        Cell[] targets = new Cell[inRange ? length : 0];
        for (int i = 0; i < targets.length; i++) {
            Hooks.readElement(from, fromIndex + i);
            targets[i] = Heap.element(strand, to, toIndex + i);
        }
        System.arraycopy(from, fromIndex, to, toIndex, length);
        for (Cell target : targets) {
            Accesses.record(strand, target, Mode.PLAIN, Cell.realElement(to, target.index()));
        }
    }

    /** Before {@code clone}. */
    public static void readWhole(@Nullable Object original) {
        if (original == null || original.getClass().isArray()) {
            for (int index = 0; original != null && index < Array.getLength(original); index++) {
                Hooks.readElement(original, index);
            }
            return;
        }
        for (Class<?> type = original.getClass(); type != null; type = type.getSuperclass()) {
            var described = Strand.current().execution.program().describe(type);
            if (described != null) {
                described.fields().stream()
                        .filter(field -> !field.isStatic())
                        .forEach(field -> Hooks.readField(original, field.id()));
            }
        }
    }

    /** After {@code clone} and its like: the copy's contents are this thread's writes, not initial values. */
    public static void copied(@Nullable Object copy) {
        Hooks.created(copy);
        if (copy == null || !copy.getClass().isArray()) {
            return;
        }
        Strand strand = Strand.current();
        for (int index = 0; index < Array.getLength(copy); index++) {
            Cell cell = Heap.element(strand, copy, index);
            Accesses.record(strand, cell, Mode.PLAIN, cell.latestValue());
        }
    }

    private static void lendIfPrimitiveRow(Object element) {
        if (element.getClass().isArray() && !(element instanceof Object[])) {
            lendArray(element);
        }
    }
}
