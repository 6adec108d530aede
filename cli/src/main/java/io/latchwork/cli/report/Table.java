package io.latchwork.cli.report;

import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out a matrix as text, narrowing its widest columns until it fits a line. */
final class Table {
    private static final int LINE_WIDTH = 124;
    private static final int GAP = 2;

    private final List<List<Cell>> rows = new ArrayList<>();
    private final int[] widths;

    Table(Matrix matrix) {
        rows.add(matrix.heading().stream().map(Cell::plain).toList());
        rows.addAll(matrix.rows());
        int widest = LINE_WIDTH;
        while (lineWidth(widths(widest)) > LINE_WIDTH && widest > 1) {
            widest--;
        }
        widths = widths(widest);
    }

    String text(BiFunction<Tone, String, String> paint) {
        String rule = "-".repeat(lineWidth(widths)) + "\n";
        boolean tall = rows.stream().anyMatch(row -> height(row) > 1);
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < rows.size(); index++) {
            List<Cell> row = rows.get(index);
            for (int line = 0; line < height(row); line++) {
                StringBuilder cells = new StringBuilder();
                for (int column = 0; column < widths.length; column++) {
                    List<String> lines = wrap(row.get(column), widths[column]);
                    String part = line < lines.size() ? lines.get(line) : "";
                    cells.append(paint.apply(line == 0 ? row.get(column).tone() : Tone.PLAIN, part))
                            .append(" ".repeat(widths[column] + GAP - part.length()));
                }
                text.append(cells.toString().stripTrailing()).append('\n');
            }
            text.append(index == 0 || tall ? rule : "");
        }
        return text.toString();
    }

    /** A word is never broken, so that a name can be copied. */
    private int[] widths(int widest) {
        return IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .flatMap(row -> wrap(row.get(column), widest).stream())
                        .mapToInt(String::length)
                        .max()
                        .orElse(0))
                .toArray();
    }

    private static int lineWidth(int[] widths) {
        return IntStream.of(widths).sum() + GAP * (widths.length - 1);
    }

    private int height(List<Cell> row) {
        return IntStream.range(0, row.size())
                .map(column -> wrap(row.get(column), widths[column]).size())
                .max()
                .orElse(1);
    }

    private static List<String> wrap(Cell cell, int width) {
        List<String> lines = new ArrayList<>();
        Stream.of(Report.printable(cell.text()).split("\n", -1)).forEach(paragraph -> {
            String rest = paragraph;
            while (rest.length() > width && rest.indexOf(' ', 1) > 0) {
                int end = Math.max(rest.lastIndexOf(' ', width), rest.indexOf(' ', 1));
                lines.add(rest.substring(0, end));
                rest = rest.substring(end).stripLeading();
            }
            lines.add(rest);
        });
        return lines;
    }
}
