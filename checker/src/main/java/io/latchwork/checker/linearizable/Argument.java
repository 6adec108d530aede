package io.latchwork.checker.linearizable;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.rewrite.CheckedClassLoader;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value for a parameter, as text, since checked code has its own copy of every enum.
 *
 * @param type the name of a box, of {@code String} or of an enum, or {@code null}
 */
record Argument(String type, String text) {
    private static final Argument NULL = new Argument("null", "null");

    private static final Map<String, Function<String, Object>> PARSERS = Map.of(
            "java.lang.Boolean", Boolean::valueOf,
            "java.lang.Byte", Byte::valueOf,
            "java.lang.Short", Short::valueOf,
            "java.lang.Character", text -> text.charAt(0),
            "java.lang.Integer", Integer::valueOf,
            "java.lang.Long", Long::valueOf,
            "java.lang.Float", Float::valueOf,
            "java.lang.Double", Double::valueOf,
            "java.lang.String", String::intern);

    static Argument of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof Enum<?> constant) {
            return new Argument(constant.getDeclaringClass().getName(), constant.name());
        }
        if (!isPrimitiveOrString(value)) {
            throw new IllegalArgumentException("an argument must be a primitive, a string, an enum constant or null,"
                    + " and not a " + value.getClass().getName() + "; let a method of your own make such an object");
        }
        return new Argument(value.getClass().getName(), value.toString());
    }

    static boolean isPrimitiveOrString(Object value) {
        return PARSERS.containsKey(value.getClass().getName());
    }

    /** The values of a parameter for which the user has given none. Empty if the type has no such values. */
    static List<Argument> defaultsFor(Class<?> parameter, boolean isTypeVariable) {
        Class<?> type = boxed(parameter);
        if (type == Integer.class || (isTypeVariable && type.isAssignableFrom(Integer.class))) {
            return List.of(of(1), of(2));
        }
        if (type == Long.class || type == String.class) {
            return List.of(new Argument(type.getName(), "1"), new Argument(type.getName(), "2"));
        }
        if (type == Boolean.class) {
            return List.of(of(false), of(true));
        }
        return Arrays.stream(type.getDeclaredFields())
                .filter(Field::isEnumConstant)
                .map(constant -> new Argument(Names.original(type.getName()), constant.getName()))
                .toList();
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** This value as the parameter takes it, or null if it cannot. An {@code int} will do for a {@code long}. */
    @Nullable
    Argument fittedTo(Class<?> parameter, CheckedClassLoader loader) throws ClassNotFoundException {
        if (equals(NULL)) {
            return parameter.isPrimitive() ? null : this;
        }
        if (boxed(parameter) == Long.class && type.equals(Integer.class.getName())) {
            return new Argument(Long.class.getName(), text);
        }
        return boxed(parameter).isAssignableFrom(loader.loadAsChecked(type)) ? this : null;
    }

    /** Called by a checked thread, because each run has enum constants of its own. */
    @Nullable
    Object make(CheckedClassLoader loader) throws ReflectiveOperationException {
        Function<String, Object> parser = PARSERS.get(type);
        if (parser != null || equals(NULL)) {
            return parser == null ? null : parser.apply(text);
        }
        Method values = loader.loadAsChecked(type).getMethod("values");
        values.trySetAccessible();
        return Arrays.stream((Enum<?>[]) values.invoke(null))
                .filter(constant -> constant.name().equals(text))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return type.equals(String.class.getName()) ? '"' + text + '"' : text;
    }
}
