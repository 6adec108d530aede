package io.latchwork.checker.report;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Trace;
import io.latchwork.checker.runtime.Values;
import io.latchwork.checker.step.Variable;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variable through which the user reaches each object of an execution: a field of the scenario, a local that a lambda
 * captured, a static field, or a field of an object that is reached in turn. Only variables that did not change while
 * threads ran count, since {@code head} would mean one node now and another later. Arrays are the exception, as their
 * types say so little: they are numbered, as in {@code table#2}.
 */
final class Routes {
    /**
     * @param holder the object that has the variable, or null if the variable needs none to be named
     * @param variable a field's name, or an index in brackets
     */
    record Route(@Nullable Object holder, String variable) {}

    static final String THIS = "this";

    private static final int MAX_LENGTH = 4;
    private static final int MAX_ELEMENTS = 4_096;
    private static final String OUTER_INSTANCE = "this$";
    private static final String CAPTURED_BY_LAMBDA = "arg$";
    private static final String CAPTURED_BY_CLASS = "val$";

    private final Trace trace;
    private final Viewpoint viewpoint;
    private final IdentityHashMap<Object, Route> routes = new IdentityHashMap<>();
    private final IdentityHashMap<@Nullable Object, Set<String>> changed = new IdentityHashMap<>();
    private final Map<String, Integer> localsOfName = new HashMap<>();
    private final Map<Class<?>, List<Field>> references = new HashMap<>();
    private final Deque<Object> pending = new ArrayDeque<>();

    Routes(Execution execution, Trace trace, Viewpoint viewpoint) {
        this.trace = trace;
        this.viewpoint = viewpoint;
        List<Action> accesses = execution.actions().stream()
                .filter(action -> action.isAccess() && action.variable().type == ValueType.REFERENCE)
                .filter(action -> trace.cellOf(action.variable()).isVariable())
                .toList();
        for (Action access : accesses) {
            if (access.writes() && access.variable().role != Variable.Role.FINAL_FIELD) {
                Cell cell = trace.cellOf(access.variable());
                changed.computeIfAbsent(cell.holder(), holder -> new HashSet<>())
                        .add(variableOf(cell));
            }
        }
        List<Object> objects = trace.objects();
        addRoots(objects);
        while (!pending.isEmpty()) {
            Object holder = pending.remove();
            unchangedVariables(holder).forEach((variable, value) -> add(value, holder, variable));
        }
        objects.forEach(this::addParts);
        addChangingArrays(accesses);
    }

    @Nullable
    Route to(Object object) {
        return routes.get(object);
    }

    static String variableOf(Cell cell) {
        CheckedField field = cell.field();
        if (field != null && field.isStatic()) {
            return field.shortName();
        }
        return cell.index() >= 0 ? "[" + cell.index() + "]" : cell.name();
    }

    private void addRoots(List<Object> objects) {
        objects.stream()
                .filter(object -> viewpoint.isScenario(object.getClass().getName()))
                .findFirst()
                .ifPresent(this::addScenario);
        Map<Class<?>, Map<Integer, String>> parameters = new HashMap<>();
        for (Object object : objects) {
            StackFrame body = trace.bodyOfLambda(object.getClass());
            if (body != null && body.getMethodName().contains("lambda$") && viewpoint.isOwn(body.getClassName())) {
                Map<Integer, String> names =
                        parameters.computeIfAbsent(object.getClass(), type -> viewpoint.parametersOf(body));
                unchangedVariables(object).forEach((field, value) -> {
                    int position = Integer.parseInt(field.substring(CAPTURED_BY_LAMBDA.length())) - 1;
                    addLocal(value, names.get(position));
                });
            } else if (!object.getClass().isArray()
                    && viewpoint.isOwn(object.getClass().getName())) {
                unchangedVariables(object).forEach((field, value) -> {
                    if (field.startsWith(CAPTURED_BY_CLASS)) {
                        addLocal(value, field.substring(CAPTURED_BY_CLASS.length()));
                    }
                });
            }
        }
        for (Cell field : trace.staticFields()) {
            if (!changed.getOrDefault(null, Set.of()).contains(variableOf(field))) {
                add(field.latestValue(), null, variableOf(field));
            }
        }
    }

    /** A nested test uses the fields of its outer instance as its own. */
    private void addScenario(Object scenario) {
        routes.put(scenario, new Route(null, THIS));
        unchangedVariables(scenario).forEach((field, value) -> {
            if (field.startsWith(OUTER_INSTANCE)) {
                addScenario(value);
            } else {
                add(value, scenario, field);
            }
        });
    }

    private void addLocal(Object value, @Nullable String name) {
        if (name != null && !routes.containsKey(value)) {
            int count = localsOfName.merge(name, 1, Integer::sum);
            add(value, null, count == 1 ? name : name + "#" + count);
        }
    }

    /** The arrays, atomics and locks of an object that has only a number, such as {@code Node#2.next}. */
    private void addParts(Object holder) {
        unchangedVariables(holder).forEach((variable, part) -> {
            String type = part.getClass().getName();
            boolean isPlumbing = part.getClass().isArray()
                    || LibraryCall.isAtomic(type)
                    || !Trace.isChecked(part.getClass())
                    || Names.original(type).startsWith("java.util.concurrent.locks.");
            if (isPlumbing) {
                add(part, holder, variable);
            }
        });
    }

    private void addChangingArrays(List<Action> accesses) {
        Map<Variable, Integer> counts = new HashMap<>();
        for (Action access : accesses) {
            Cell cell = trace.cellOf(access.variable());
            for (Event event : new Event[] {access.event().source(), access.event()}) {
                Object value = event == null ? null : trace.valueOf(access.variable(), event.value());
                if (value != null && value.getClass().isArray() && !routes.containsKey(value)) {
                    add(
                            value,
                            cell.holder(),
                            variableOf(cell) + "#" + counts.merge(access.variable(), 1, Integer::sum));
                }
            }
        }
    }

    private void add(@Nullable Object object, @Nullable Object holder, String variable) {
        if (object == null || Values.isSelfContained(object) || routes.containsKey(object) || variable.contains("$")) {
            return;
        }
        int length = 1;
        for (Object next = holder; next != null; length++) {
            if (next == object) {
                return;
            }
            Route route = routes.get(next);
            next = route == null ? null : route.holder;
        }
        if (length <= MAX_LENGTH || object.getClass().isArray()) {
            routes.put(object, new Route(holder, variable));
            pending.add(object);
        }
    }

    /** The objects that it refers to, by variable. This reads the real fields, and so runs no checked code. */
    private Map<String, Object> unchangedVariables(Object holder) {
        Map<String, Object> values = new LinkedHashMap<>();
        if (holder instanceof Object[] elements) {
            for (int i = 0; i < Math.min(elements.length, MAX_ELEMENTS); i++) {
                if (elements[i] != null) {
                    values.put("[" + i + "]", elements[i]);
                }
            }
        }
        for (Field field : references.computeIfAbsent(holder.getClass(), Routes::referenceFields)) {
            try {
                Object value = field.get(holder);
                if (value != null) {
                    values.putIfAbsent(field.getName(), value);
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("cannot read " + field, e);
            }
        }
        values.keySet().removeAll(changed.getOrDefault(holder, Set.of()));
        return values;
    }

    private static List<Field> referenceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        try {
            for (Class<?> next = type; next != null && Trace.isChecked(next); next = next.getSuperclass()) {
                Stream.of(next.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers())
                                && !field.getType().isPrimitive())
                        .filter(Field::trySetAccessible)
                        .forEach(fields::add);
            }
        } catch (LinkageError typeOfAFieldIsMissing) {
            // What its fields refer to is then numbered.
        }
        return fields;
    }
}
