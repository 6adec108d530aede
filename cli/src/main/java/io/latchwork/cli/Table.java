package io.latchwork.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out rows of text under a heading, wrapping cells that are too wide. */
final class Table {
    private final int widest;
    private final List<List<List<String>>> rows = new ArrayList<>();

    Table(int widest, List<String> heading) {
        this.widest = widest;
        add(heading);
    }

    void add(List<String> cells) {
        rows.add(cells.stream().map(this::wrap).toList());
    }

    private List<String> wrap(String cell) {
        List<String> lines = new ArrayList<>();
        for (String paragraph : cell.split("\n", -1)) {
            String rest = paragraph;
            while (rest.length() > widest) {
                int space = rest.lastIndexOf(' ', widest);
                int end = space > 0 ? space : widest;
                lines.add(rest.substring(0, end));
                rest = rest.substring(end).stripLeading();
            }
            lines.add(rest);
        }
        return lines;
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .flatMap(row -> row.get(column).stream())
                        .mapToInt(String::length)
                        .max()
                        .orElse(0))
                .toArray();
        String rule = "-".repeat(IntStream.of(widths).sum() + 2 * (widths.length - 1)) + "\n";
        boolean tall = rows.stream().anyMatch(row -> height(row) > 1);
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < rows.size(); index++) {
            List<List<String>> row = rows.get(index);
            for (int line = 0; line < height(row); line++) {
                StringBuilder cells = new StringBuilder();
                for (int column = 0; column < widths.length; column++) {
                    String part =
                            line < row.get(column).size() ? row.get(column).get(line) : "";
                    cells.append(part).append(" ".repeat(widths[column] + 2 - part.length()));
                }
                text.append(cells.toString().stripTrailing()).append('\n');
            }
            text.append(index == 0 || tall ? rule : "");
        }
        return text.toString();
    }

    private static int height(List<List<String>> row) {
        return row.stream().mapToInt(List::size).max().orElse(1);
    }
}
