package io.latchwork.checker.report;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Monitors;
import io.latchwork.checker.runtime.ThreadFacts;
import io.latchwork.checker.runtime.Values;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Short names for the objects and cells of one execution, found without running any of its code. */
final class Labels {
    private static final int MAX_STRING = 30;

    /** Numbers from here on are more likely to be bits than counts. */
    private static final long HEX_FROM = 1 << 16;

    private static final Set<String> INSIDE_ATOMICS = Set.of("value", "array");

    private final IdentityHashMap<Object, String> labels = new IdentityHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Routes routes;

    Labels(Routes routes) {
        this.routes = routes;
    }

    String of(Cell cell) {
        return variable(cell.holder(), Routes.variableOf(cell));
    }

    /** For a cell that is no field: {@code int[] element slots[0]} or {@code StringBuilder text}. */
    String withType(Cell cell) {
        Object holder = cell.holder();
        if (holder == null || routes.to(holder) == null) {
            return of(cell);
        }
        String type = Names.simple(holder.getClass().getTypeName());
        return type + (cell.index() >= 0 ? " element " + of(cell) : " " + value(holder));
    }

    /** An {@code AtomicBoolean} keeps an {@code int}. */
    String valueIn(Cell cell, @Nullable Object value) {
        boolean isFlag = cell.isVariable() && cell.kind().equals("AtomicBoolean.value");
        return value(isFlag && value instanceof Integer bit ? (Object) (bit != 0) : value);
    }

    private String variable(@Nullable Object holder, String variable) {
        if (holder == null) {
            return variable;
        }
        String owner = value(holder);
        if (LibraryCall.isAtomic(holder.getClass().getName()) && INSIDE_ATOMICS.contains(variable)) {
            return owner;
        }
        return owner.equals(Routes.THIS) ? variable : owner + (variable.startsWith("[") ? "" : ".") + variable;
    }

    String value(@Nullable Object value) {
        if (value instanceof String text) {
            String shown = text.length() > MAX_STRING ? text.substring(0, MAX_STRING) + "..." : text;
            return '"' + shown.replaceAll("\\p{Cntrl}", " ") + '"';
        }
        if (value instanceof Character letter && Character.isISOControl(letter)) {
            return String.format("\\u%04x", (int) letter);
        }
        if ((value instanceof Long || value instanceof Integer) && ((Number) value).longValue() >= HEX_FROM) {
            long bits = ((Number) value).longValue();
            return Long.bitCount(bits) <= 6 ? "0x" + Long.toHexString(bits) : Long.toString(bits);
        }
        if (value == null || Values.isSelfContained(value)) {
            return String.valueOf(value);
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof ThreadFacts thread) {
            return thread.nameForReport();
        }
        if (value instanceof Monitors.OfThread thread) {
            return thread.latchworkFacts().nameForReport();
        }
        if (value instanceof CheckedClass type) {
            return Names.simple(type.name());
        }
        return value instanceof Class<?> type ? Names.simple(type.getTypeName()) + ".class" : named(value);
    }

    private String named(Object object) {
        Routes.Route route = routes.to(object);
        if (route == null) {
            return numbered(object);
        }
        // What an atomic reference holds must not have the name of the reference.
        boolean isReferent = route.holder() != null && route.variable().equals("value");
        return isReferent ? value(route.holder()) + ".value" : variable(route.holder(), route.variable());
    }

    private String numbered(Object object) {
        return labels.computeIfAbsent(object, key -> {
            String type = Names.simple(object.getClass().getTypeName());
            return type + "#" + counts.merge(type, 1, Integer::sum);
        });
    }
}
