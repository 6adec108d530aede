package io.latchwork.checker.report;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Monitors;
import io.latchwork.checker.runtime.ThreadFacts;
import io.latchwork.checker.runtime.Values;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Short names for the objects and cells of one execution, found without running any of its code. */
final class Labels {
    private static final int MAX_STRING = 30;

    /** Numbers from here on are more likely to be bits than counts. */
    private static final long HEX_FROM = 1 << 16;

    private final IdentityHashMap<Object, String> labels = new IdentityHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();

    String of(Cell cell) {
        CheckedField field = cell.field();
        if (field != null && field.isStatic()) {
            return Names.simple(field.owner().name()) + "." + cell.name();
        }
        String holder = value(cell.holder());
        return cell.index() >= 0 ? holder + "[" + cell.index() + "]" : holder + "." + cell.name();
    }

    String value(@Nullable Object value) {
        if (value instanceof String text) {
            String shown = text.length() > MAX_STRING ? text.substring(0, MAX_STRING) + "..." : text;
            return '"' + shown.replaceAll("\\p{Cntrl}", " ") + '"';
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
        return value instanceof Class<?> type ? Names.simple(type.getTypeName()) + ".class" : numbered(value);
    }

    private String numbered(Object object) {
        return labels.computeIfAbsent(object, key -> {
            String type = Names.simple(object.getClass().getTypeName());
            return type + "#" + counts.merge(type, 1, Integer::sum);
        });
    }
}
