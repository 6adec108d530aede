package io.latchwork.checker.rewrite;

import io.latchwork.checker.memory.Mode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The plain accesses on which the JDK's own classes race by design, in JDK 17 to 25, and the mode that each counts as.
 * Any other race in a copied class is the caller's fault and is reported.
 *
 * <p>A constructor's writes always stay plain, so an object that is published without ordering still races.
 */
final class IntendedRaces {
    /** What the JDK needs of a variable on which it races. */
    enum Need {
        /** Any value that was ever written will do, and nothing is reached through it but final fields. */
        ANY_VALUE(Mode.OPAQUE, Mode.OPAQUE),
        /** The reader counts on its own earlier compare-and-set as a full fence. Nothing is published. */
        FRESH_VALUE(Mode.VOLATILE, Mode.OPAQUE),
        /** The reader follows the link, and counts on the address dependency, which RC11 does not have. */
        LINK(Mode.VOLATILE, Mode.RELEASE);

        final Mode read;
        final Mode write;

        Need(Mode read, Mode write) {
            this.read = read;
            this.write = write;
        }
    }

    /** The patterns are for a class below {@code java/util/}, a variable, and the method that has the instruction. */
    private record Race(Need need, Pattern type, Pattern variable, Pattern method) {
        Race(Need need, String type, String variable, String method) {
            this(need, Pattern.compile("java/util/(" + type + ")"), Pattern.compile(variable), Pattern.compile(method));
        }

        Race(Need need, String type, String variable) {
            this(need, type, variable, ".*");
        }
    }

    private static final String ELEMENT = "<element>";
    private static final String THROUGH_HANDLE = "<handle>";
    private static final String QUEUED_LOCKS = "concurrent/locks/(AbstractQueued(Long)?Synchronizer|StampedLock)";
    private static final String SKIP_LIST = "concurrent/ConcurrentSkipListMap";
    private static final String VIEWS = "(keySet|values|entrySet|navigableKeySet|descendingMap)(View)?";

    private static final List<Race> RACES = List.of(
            // Views and the like, which the first reader makes and keeps.
            new Race(Need.ANY_VALUE, "(Abstract|Enum|Hash|IdentityHash|Tree)Map|TreeMap\\$NavigableSubMap", VIEWS),
            new Race(Need.ANY_VALUE, "Collections\\$(Unmodifiable|Checked|Singleton)Map", VIEWS),
            new Race(Need.ANY_VALUE, "Collections\\$CheckedCollection", "zeroLengthElementArray"),
            new Race(Need.ANY_VALUE, "concurrent/ConcurrentHashMap|" + SKIP_LIST + "(\\$SubMap)?", VIEWS),
            new Race(Need.ANY_VALUE, "concurrent/locks/StampedLock", ".*LockView|readerOverflow"),

            // A lock's owner, which others compare with themselves, and the nodes of its queue.
            new Race(Need.ANY_VALUE, "concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread"),
            new Race(Need.ANY_VALUE, "concurrent/locks/ReentrantReadWriteLock\\$Sync", "firstReader|cachedHoldCounter"),
            new Race(Need.ANY_VALUE, QUEUED_LOCKS + "\\$Node", "waiter|" + THROUGH_HANDLE),

            // References that are cleared for the collector's sake while a loser of the race may still look.
            new Race(Need.ANY_VALUE, "concurrent/CompletableFuture\\$.*", "executor|dep|src|srcs|snd|fn|base"),
            new Race(Need.ANY_VALUE, "concurrent/FutureTask", "callable"),
            new Race(Need.ANY_VALUE, "concurrent/LinkedTransferQueue(\\$DualNode)?", THROUGH_HANDLE),

            // Looks without the lock, which are made again with it.
            new Race(Need.ANY_VALUE, "concurrent/PriorityBlockingQueue", "queue", "tryGrow"),
            new Race(Need.ANY_VALUE, "concurrent/ScheduledThreadPoolExecutor\\$ScheduledFutureTask", "heapIndex"),

            // Structures without locks.
            new Race(Need.FRESH_VALUE, "concurrent/LinkedTransferQueue\\$DualNode", "waiter|next"),
            new Race(Need.FRESH_VALUE, "concurrent/ConcurrentLinkedQueue.*", THROUGH_HANDLE, "(?!appendRelaxed).*"),
            new Race(Need.FRESH_VALUE, SKIP_LIST + "(\\$Node|\\$Index)?", "head|adder|val|next|right"),
            new Race(Need.LINK, "concurrent/CompletableFuture", THROUGH_HANDLE),
            new Race(Need.LINK, "concurrent/ConcurrentHashMap\\$Tree(Node|Bin)", "left|right|root"),
            new Race(Need.LINK, "concurrent/ConcurrentHashMap", ELEMENT, "addCount|fullAddCount|sumCount"),
            new Race(Need.LINK, "concurrent/atomic/(Striped64|(Long|Double)(Adder|Accumulator))", ELEMENT),
            new Race(
                    Need.LINK,
                    "concurrent/SubmissionPublisher\\$BufferedSubscription",
                    "head|tail|array|executor|pendingError|timeout"));

    private IntendedRaces() {}

    /** For an instruction in {@code method} on a field that the class declares. Null unless it is meant to race. */
    static @Nullable Need ofField(String declarer, String field, String method) {
        return find(declarer, field, method);
    }

    /** For an instruction in this method on an array of references. */
    static @Nullable Need ofElement(String type, String method) {
        return find(type, ELEMENT, method);
    }

    /** The access that a {@code get} or {@code set} through a handle in this method counts as. */
    static String handleAccess(String type, String method, String access) {
        Need need = access.equals("get") || access.equals("set") ? find(type, THROUGH_HANDLE, method) : null;
        if (need == null) {
            return access;
        }
        return access
                + switch (access.equals("get") ? need.read : need.write) {
                    case VOLATILE -> "Volatile";
                    case RELEASE -> "Release";
                    default -> "Opaque";
                };
    }

    private static @Nullable Need find(String type, String variable, String method) {
        if (!type.startsWith("java/util/") || method.equals("<init>")) {
            return null;
        }
        return RACES.stream()
                .filter(race -> race.variable.matcher(variable).matches()
                        && race.type.matcher(type).matches()
                        && race.method.matcher(method).matches())
                .map(Race::need)
                .findFirst()
                .orElse(null);
    }
}
