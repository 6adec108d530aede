package io.latchwork.protocol;

import static io.latchwork.protocol.Expression.ME;

import io.latchwork.protocol.Expression.Operator;
import io.latchwork.protocol.Expression.Quantifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An algorithm as guarded steps, which any number of threads take in any order. */
public final class Protocol {
    /** Where a checkout keeps the models, in a folder for each key. */
    public static final String FOLDER = "specs/src/main/promela";

    public static final String SUFFIX = ".protocol";

    /** Whenever {@code from} holds, {@code to} holds then or later. */
    public record Progress(Expression from, Expression to) {}

    private final ProtocolParser parsed;

    private Protocol(ProtocolParser parsed) {
        this.parsed = parsed;
    }

    /** Reads a protocol, or throws an {@link IllegalArgumentException} with the line and the cause. */
    public static Protocol parse(String source, String text) {
        return new Protocol(new ProtocolParser(source, text));
    }

    public static Protocol read(Path checkout, String key, String name) throws IOException {
        return parse(
                name + SUFFIX,
                Files.readString(checkout.resolve(FOLDER).resolve(key).resolve(name + SUFFIX)));
    }

    /** Returns the names of a key's protocols. */
    public static List<String> namesIn(Path checkout, String key) throws IOException {
        try (Stream<Path> files = Files.list(checkout.resolve(FOLDER).resolve(key))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        }
    }

    /** Says in words what the protocol includes and what it takes for granted. */
    public String covers() {
        return parsed.covers;
    }

    /** Returns the enumerations that it declares, the places included. */
    public List<Type> types() {
        return parsed.names.types.values().stream()
                .filter(type -> !type.constants().isEmpty() && !type.equals(Type.BOOL))
                .sorted(Comparator.comparing(Type::name))
                .toList();
    }

    public List<Variable> variables() {
        return parsed.variables;
    }

    /** The variable that says where each thread is. The first place is where it starts, and may stay for ever. */
    public Variable at() {
        return parsed.variables.get(0);
    }

    /** The places that a search for liveness takes a thread through without running another. */
    public List<String> briefPlaces() {
        return parsed.brief;
    }

    public List<Step> steps() {
        return parsed.steps;
    }

    public Step step(String name) {
        return steps().stream()
                .filter(step -> step.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the protocol has no step '" + name + "'"));
    }

    public List<Claim> claims(Claim.Kind... kinds) {
        return Stream.of(kinds)
                .flatMap(kind -> parsed.claims.stream().filter(claim -> claim.kind() == kind))
                .toList();
    }

    /** Returns the names under which steps check something. */
    public List<String> checkNames() {
        return parsed.checked;
    }

    /** Returns the invariants that the class promises, which begin with a capital, whether claimed or checked. */
    public List<String> invariantNames() {
        return Stream.concat(claims(Claim.Kind.INVARIANT).stream().map(Claim::name), parsed.checked.stream())
                .filter(name -> Character.isUpperCase(name.charAt(0)))
                .distinct()
                .toList();
    }

    public Progress progress(String name) {
        Progress progress = parsed.progress.get(name);
        if (progress == null) {
            throw new IllegalArgumentException("the protocol has no progress claim '" + name + "'");
        }
        return progress;
    }

    /** Reads an expression in the protocol's names, in which these are bound too. */
    public Expression expression(String text, List<Expression.Bound> bounds) {
        Tokens in = new Tokens('"' + text + '"', text);
        Expression expression =
                new ExpressionParser(in, parsed.names).with(bounds).expression();
        in.expect("");
        return expression;
    }

    /** Says that the running thread can take one of these steps that is bound to happen. */
    public static Expression mustMove(List<Step> steps) {
        return Expression.anyOf(steps.stream()
                .filter(step -> !step.optional())
                .map(step -> Expression.quantify(Quantifier.SOME, step.parameters(), step.guard()))
                .toList());
    }

    /** Says that every thread is at rest. */
    public Expression atRest() {
        Expression here = new Expression.Cell(at(), List.of(ME));
        Expression start = new Expression.Literal(at().type(), 0);
        return new Expression.Quantified(Quantifier.ALL, ME, Expression.test(Operator.EQUAL, here, start));
    }

    /** The invariant of every protocol: unless all threads are at rest, one of them is bound to take a step. */
    public Claim noDeadlock() {
        Expression someoneMoves = new Expression.Quantified(Quantifier.SOME, ME, mustMove(steps()));
        return new Claim(Claim.Kind.INVARIANT, "NoDeadlock", Expression.test(Operator.OR, atRest(), someoneMoves));
    }
}
