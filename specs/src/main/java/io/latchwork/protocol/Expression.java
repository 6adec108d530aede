package io.latchwork.protocol;

import java.util.List;

/** An expression whose names have been resolved and whose definitions have been expanded. */
public sealed interface Expression {
    /** The thread that takes the step. */
    Bound ME = new Bound("me", 0, Type.THREAD);

    Expression TRUE = new Literal(Type.BOOL, 1);
    Expression FALSE = new Literal(Type.BOOL, 0);

    Type type();

    /** A value that is written out. */
    record Literal(Type type, long value) implements Expression {}

    /** A name that a quantifier or a step binds. The number tells apart two that are spelled alike. */
    record Bound(String name, int number, Type type) implements Expression {}

    /** One cell of a variable. */
    record Cell(Variable variable, List<Expression> indices) implements Expression {
        @Override
        public Type type() {
            return variable.type();
        }
    }

    /** An operator and its operands. */
    record Apply(Operator operator, List<Expression> operands, Type type) implements Expression {}

    /** A statement about every value of a type. Nobody is not among the threads. */
    record Quantified(Quantifier quantifier, Bound bound, Expression body) implements Expression {
        @Override
        public Type type() {
            return quantifier == Quantifier.COUNT ? Type.INT : Type.BOOL;
        }
    }

    /** {@code COUNT} is for comparing a state with the Java's, and has no place in a proof. */
    enum Quantifier {
        ALL,
        SOME,
        COUNT
    }

    /** {@code FITS} is true in a proof, and in a search says that a number is within the search's bound. */
    enum Operator {
        NOT,
        AND,
        OR,
        EQUAL,
        LESS,
        PLUS,
        MINUS,
        TIMES,
        IF,
        FITS
    }

    static Expression test(Operator operator, Expression... operands) {
        return new Apply(operator, List.of(operands), Type.BOOL);
    }

    static Expression not(Expression operand) {
        return test(Operator.NOT, operand);
    }

    static Expression anyOf(List<Expression> operands) {
        return operands.stream().reduce((a, b) -> test(Operator.OR, a, b)).orElse(FALSE);
    }

    static Expression quantify(Quantifier quantifier, List<Bound> bounds, Expression body) {
        Expression whole = body;
        for (int i = bounds.size() - 1; i >= 0; i--) {
            whole = new Quantified(quantifier, bounds.get(i), whole);
        }
        return whole;
    }
}
