package io.latchwork.checker.linearizable;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.rewrite.CheckedClassLoader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that a {@link Declaration} stands for, on the classes of one loader. Their order is always the same. */
public final class Operations {
    private static final int MAX_CALLS = 10_000;

    final CheckedClassLoader loader;
    final Constructor<?> subject;
    final Constructor<?> specification;

    /** A call that takes its thread's number is followed by its twins for the other threads, in their order. */
    final List<Call> calls = new ArrayList<>();

    private final Declaration declaration;
    private final List<String> constructorArguments;
    private final List<String> descriptions = new ArrayList<>();
    private final Set<List<List<Argument>>> usedValues = new HashSet<>();

    /**
     * Throws {@link IllegalArgumentException} with the reason if the class cannot be checked as it is declared.
     *
     * @param constructorArguments for a constructor that takes {@code String...}; null if they are not yet known
     */
    public static Operations of(
            Declaration declaration, @Nullable List<String> constructorArguments, CheckedClassLoader loader) {
        try {
            return new Operations(declaration, constructorArguments, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        } catch (LinkageError | TypeNotPresentException e) {
            throw new IllegalArgumentException(
                    "cannot load " + declaration.subject + ": "
                            + e.toString().lines().findFirst().orElse(""),
                    e);
        }
    }

    private Operations(Declaration declaration, @Nullable List<String> constructorArguments, CheckedClassLoader loader)
            throws ClassNotFoundException {
        this.declaration = declaration;
        this.loader = loader;
        this.constructorArguments = Objects.requireNonNullElse(constructorArguments, List.of());
        boolean takesStrings = !this.constructorArguments.isEmpty();
        subject = constructorOf(
                declaration.subject,
                constructorArguments == null || !takesStrings,
                constructorArguments == null || takesStrings);
        specification = constructorOf(declaration.specification, true, constructorArguments == null || takesStrings);
        List<Method> methods = findMethods();
        requireOperations(methods);
        for (Method method : methods) {
            addCalls(method);
        }
        declaration.values.forEach((name, overloads) -> overloads.values().forEach(values -> {
            if (!usedValues.contains(values)) {
                throw refusal("no operation " + name + " takes the values " + values);
            }
        }));
    }

    /** Such as {@code offer(1|2), poll()}. */
    String describe() {
        return String.join(", ", descriptions);
    }

    Object make(Constructor<?> constructor) throws ReflectiveOperationException {
        return constructor.getParameterCount() == 0
                ? constructor.newInstance()
                : constructor.newInstance((Object) constructorArguments.toArray(String[]::new));
    }

    private Constructor<?> constructorOf(String name, boolean mayTakeNothing, boolean mayTakeStrings)
            throws ClassNotFoundException {
        Class<?> type = load(name, name);
        if (Modifier.isAbstract(type.getModifiers())) {
            throw refusal(name + " is abstract");
        }
        return Arrays.stream(type.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() == 0
                        ? mayTakeNothing
                        : mayTakeStrings
                                && List.of(constructor.getParameterTypes()).equals(List.of(String[].class)))
                .filter(Constructor::trySetAccessible)
                .max(Comparator.comparingInt(Constructor::getParameterCount))
                .orElseThrow(() -> refusal(
                        name + " has no constructor that takes " + (mayTakeNothing ? "no arguments" : "String...")));
    }

    /** Takes a nested class as {@code Outer.Inner} too. */
    private Class<?> load(String name, String asGiven) throws ClassNotFoundException {
        try {
            return loader.loadAsChecked(name);
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            if (dot < 0) {
                throw new ClassNotFoundException("there is no class " + asGiven + " on the class path", e);
            }
            return load(name.substring(0, dot) + '$' + name.substring(dot + 1), asGiven);
        }
    }

    private List<Method> findMethods() {
        Class<?> type = subject.getDeclaringClass();
        return declaration.operations.isEmpty()
                ? callable(type.getDeclaredMethods())
                        .filter(method -> !method.isSynthetic())
                        .toList()
                : visibleIn(type)
                        .filter(method -> declaration.operations.contains(method.getName()))
                        .toList();
    }

    /** Its own and inherited methods. A bridge counts only where it is the one way to a method of a hidden class. */
    private static Stream<Method> visibleIn(Class<?> type) {
        List<Method> all = callable(type.getMethods()).toList();
        return all.stream()
                .filter(method -> !method.isSynthetic()
                        || all.stream()
                                .noneMatch(other -> !other.isSynthetic()
                                        && other.getName().equals(method.getName())
                                        && other.getParameterCount() == method.getParameterCount()));
    }

    private static Stream<Method> callable(Method[] methods) {
        return Arrays.stream(methods)
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !Modifier.isStatic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName)
                        .thenComparing(method -> Names.original(Arrays.toString(method.getParameterTypes()))));
    }

    private void requireOperations(List<Method> methods) {
        Set<String> named = new TreeSet<>(declaration.operations);
        Stream.of(declaration.blocking, declaration.takingThreadNumber, declaration.values.keySet())
                .forEach(named::addAll);
        declaration.keptToOneThread.forEach(named::addAll);
        methods.forEach(method -> named.remove(method.getName()));
        if (!named.isEmpty()) {
            throw refusal("it has no operation " + String.join(" or ", named));
        }
        if (methods.isEmpty()) {
            throw refusal("it has no operations, because it declares no public instance method;"
                    + " a method that it only inherits does not count");
        }
    }

    private void addCalls(Method method) throws ClassNotFoundException {
        boolean numbered = declaration.takingThreadNumber.contains(method.getName());
        if (numbered && (method.getParameterCount() == 0 || method.getParameterTypes()[0] != int.class)) {
            throw refusal("the first parameter of " + signature(method) + " is no int, to take a thread's number");
        }
        List<List<Argument>> domains = domainsOf(method, numbered ? 1 : 0);
        boolean mayBlock = declaration.blocking.contains(method.getName())
                || List.of(method.getExceptionTypes()).contains(InterruptedException.class);
        method.trySetAccessible();
        for (List<Argument> arguments : combinations(domains)) {
            for (int thread :
                    numbered ? IntStream.rangeClosed(0, declaration.threads).toArray() : new int[] {-1}) {
                List<Argument> all = new ArrayList<>(arguments);
                if (numbered) {
                    all.add(0, Argument.of(thread));
                }
                calls.add(new Call(method, specified(method, all), all, numbered ? thread : Call.ANY_THREAD, mayBlock));
            }
        }
        Stream<String> parameters = domains.stream()
                .map(values -> values.stream().map(Argument::toString).collect(Collectors.joining("|")));
        descriptions.add(Stream.concat(numbered ? Stream.of("thread") : Stream.empty(), parameters)
                        .collect(Collectors.joining(", ", method.getName() + "(", ")"))
                + (mayBlock ? " which may block" : ""));
    }

    private List<List<Argument>> domainsOf(Method method, int first) throws ClassNotFoundException {
        Class<?>[] types = method.getParameterTypes();
        List<List<Argument>> given =
                declaration.values.getOrDefault(method.getName(), Map.of()).get(types.length - first);
        List<List<Argument>> fitted = given == null ? null : fit(given, types, first);
        if (fitted != null) {
            usedValues.add(given);
            return fitted;
        }
        List<List<Argument>> domains = new ArrayList<>();
        for (int index = first; index < types.length; index++) {
            boolean generic = method.getGenericParameterTypes()[index] instanceof TypeVariable<?>;
            domains.add(Argument.defaultsFor(types[index], generic));
            if (domains.get(index - first).isEmpty()) {
                throw refusal("there are no values for the " + typeName(types[index]) + " parameter of "
                        + signature(method) + "; use int, long, String, boolean or an enum,"
                        + " make the method not public, or give values that fit from Java");
            }
        }
        return domains;
    }

    /** Null unless each value fits its parameter. */
    private @Nullable List<List<Argument>> fit(List<List<Argument>> given, Class<?>[] types, int first)
            throws ClassNotFoundException {
        List<List<Argument>> domains = new ArrayList<>();
        for (List<Argument> values : given) {
            List<Argument> domain = new ArrayList<>();
            for (Argument value : values) {
                Argument fitted = value.fittedTo(types[first + domains.size()], loader);
                if (fitted == null) {
                    return null;
                }
                domain.add(fitted);
            }
            domains.add(domain);
        }
        return domains;
    }

    private List<List<Argument>> combinations(List<List<Argument>> domains) {
        List<List<Argument>> all = List.of(List.of());
        for (List<Argument> domain : domains) {
            if (calls.size() + (long) all.size() * domain.size() > MAX_CALLS) {
                throw refusal("its operations and their values make more than " + MAX_CALLS + " different calls");
            }
            all = all.stream()
                    .flatMap(before -> domain.stream()
                            .map(value -> Stream.concat(before.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        return all;
    }

    /** The specification's method with the same parameters, or else the only one that takes the arguments. */
    private Method specified(Method method, List<Argument> arguments) throws ClassNotFoundException {
        if (specification.equals(subject)) {
            return method;
        }
        List<List<Argument>> values = arguments.stream().map(List::of).toList();
        List<Method> fitting = new ArrayList<>();
        for (Method candidate : visibleIn(specification.getDeclaringClass()).toList()) {
            if (candidate.getName().equals(method.getName())
                    && candidate.getParameterCount() == values.size()
                    && values.equals(fit(values, candidate.getParameterTypes(), 0))) {
                fitting.add(candidate);
            }
        }
        if (fitting.size() > 1) {
            fitting.removeIf(other -> !Arrays.equals(other.getParameterTypes(), method.getParameterTypes()));
        }
        if (fitting.size() != 1) {
            throw refusal(
                    "the specification " + declaration.specification + " has no public method " + signature(method));
        }
        Method specified = fitting.get(0);
        if (specified.getReturnType() == void.class && method.getReturnType() != void.class) {
            throw refusal(signature(method) + " returns a value, but is void in " + declaration.specification);
        }
        specified.trySetAccessible();
        return specified;
    }

    private static String signature(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .map(Operations::typeName)
                .collect(Collectors.joining(", ", method.getName() + "(", ")"));
    }

    private static String typeName(Class<?> type) {
        return Names.simple(type.getTypeName());
    }

    private IllegalArgumentException refusal(String why) {
        return new IllegalArgumentException(declaration.subject + " cannot be checked for linearizability: " + why);
    }
}
