package io.latchwork.protocol;

import java.util.List;

/** A part of a step. Statements run in order, and nothing comes between those of one step. */
public sealed interface Statement {
    /** Sets a cell, or at one instant a cell for every value of {@code over}, each of which is one of the indices. */
    record Assign(List<Expression.Bound> over, Expression.Cell target, Expression value) implements Statement {}

    /** Runs one of two blocks. */
    record If(Expression condition, List<Statement> then, List<Statement> otherwise) implements Statement {}

    /** A part of the named invariant that must hold at this point. */
    record Check(String name, Expression condition) implements Statement {}
}
