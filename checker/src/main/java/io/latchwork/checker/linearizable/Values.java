package io.latchwork.checker.linearizable;

import io.latchwork.checker.jdk.Texts;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Hooks;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the results of one run into {@link Value}s. A checked thread calls it, so what it reads of a result is checked.
 *
 * <p>Arrays and collections are taken apart. An object of any other class can only be compared by its own {@code equals},
 * and only with an object of the same run, since each run has its own statics and enum constants. So a run begins by
 * having the specification make a <em>sample</em> of each such result, and an object is known by the first sample that
 * it equals.
 */
final class Values {
    /** A collection that is nested deeper may well contain itself. */
    private static final int MAX_DEPTH = 16;

    private final List<Object> samples = new ArrayList<>();
    private final List<String> sampleTexts = new ArrayList<>();
    private boolean takingSamples = true;

    /** Until this is called, every object that is like no sample becomes one. */
    void stopTakingSamples() {
        takingSamples = false;
    }

    static Value ofException(Throwable thrown) {
        String name = Names.original(thrown.getClass().getName());
        return plain("throws " + name, "throws " + Names.simple(name));
    }

    /** {@code receiver} is the object whose method returned the result. */
    Value of(@Nullable Object result, Object receiver) {
        return result == receiver ? plain("this", "this") : of(result, 0);
    }

    private Value of(@Nullable Object object, int depth) {
        if (object == null || object instanceof Enum<?> || Argument.isPrimitiveOrString(object)) {
            Argument value = Argument.of(object);
            return plain(value.type() + " " + value.text().length() + " " + value.text(), value.toString());
        }
        if (depth > MAX_DEPTH) {
            throw new StackOverflowError("a result contains itself");
        }
        if (object.getClass().isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int index = 0; index < Array.getLength(object); index++) {
                Hooks.readElement(object, index);
                elements.add(Array.get(object, index));
            }
            return combine("array", "[", elements, "]", depth);
        }
        if (object instanceof Map<?, ?> map) {
            return combine("unordered map", "{", map.entrySet(), "}", depth);
        }
        if (object instanceof Collection<?> items) {
            return combine(items instanceof Set<?> ? "unordered set" : "list", "[", items, "]", depth);
        }
        if (object instanceof Map.Entry<?, ?> entry) {
            return combine("entry", "", Arrays.asList(entry.getKey(), entry.getValue()), "", depth);
        }
        if (object instanceof Optional<?> optional) {
            return combine("optional", "Optional[", optional.stream().toList(), "]", depth);
        }
        return bySample(object);
    }

    private Value combine(String kind, String open, Iterable<?> items, String close, int depth) {
        List<Value> parts = new ArrayList<>();
        for (Object item : items) {
            parts.add(of(item, depth + 1));
        }
        Stream<String> keys = parts.stream().map(Value::key);
        return new Value(
                (kind.startsWith("unordered") ? keys.sorted() : keys).collect(Collectors.joining(",", kind + "(", ")")),
                parts.stream().map(Value::text).collect(Collectors.joining(open.isEmpty() ? "=" : ", ", open, close)),
                parts.stream().anyMatch(Value::hasStranger));
    }

    private Value bySample(Object object) {
        for (int index = 0; index < samples.size(); index++) {
            if (object.equals(samples.get(index))) {
                return plain("sample " + index, sampleTexts.get(index));
            }
        }
        String text = Names.original(Texts.ofOutcome(object));
        if (takingSamples) {
            samples.add(object);
            sampleTexts.add(text);
        }
        return new Value("stranger", text, true);
    }

    private static Value plain(String key, String text) {
        return new Value(key, text, false);
    }
}
