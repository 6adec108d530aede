package io.latchwork.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A place in the words of a text. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile("#.*|\"[^\"]*\"|\\w+|[:=!<>]=|[^\\s\\uFEFF]");

    private final String source;
    private final String text;
    private final List<MatchResult> words;
    private int next;

    Tokens(String source, String text) {
        this.source = source;
        this.text = text;
        words = TOKEN.matcher(text)
                .results()
                .filter(word -> !word.group().startsWith("#"))
                .toList();
    }

    private Tokens(Tokens other) {
        source = other.source;
        text = other.text;
        words = other.words;
        next = other.next;
    }

    Tokens copy() {
        return new Tokens(this);
    }

    /** Returns the next word, which is empty at the end. */
    String peek() {
        return next < words.size() ? words.get(next).group() : "";
    }

    boolean accept(String word) {
        boolean found = peek().equals(word);
        next += found ? 1 : 0;
        return found;
    }

    void expect(String word) {
        if (!accept(word)) {
            throw expected(word.isEmpty() ? "the end" : "'" + word + "'");
        }
    }

    String take(String pattern, String what) {
        String word = peek();
        if (!word.matches(pattern)) {
            throw expected(what);
        }
        next++;
        return word;
    }

    String name() {
        return take("[A-Za-z]\\w*", "a name");
    }

    /** Reads one or more items with commas between them. */
    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    /** Reads a list in brackets, if there is one. */
    <T> List<T> listIn(String open, String close, Supplier<T> item) {
        if (!accept(open)) {
            return List.of();
        }
        List<T> items = list(item);
        expect(close);
        return items;
    }

    IllegalArgumentException expected(String what) {
        return error("expected " + what + " but found " + (peek().isEmpty() ? "the end" : "'" + peek() + "'"));
    }

    IllegalArgumentException error(String message) {
        int end = next == 0 ? 0 : words.get(Math.min(next, words.size()) - 1).start();
        long line = 1 + text.substring(0, end).chars().filter(c -> c == '\n').count();
        return new IllegalArgumentException(source + ":" + line + ": " + message);
    }
}
