package io.latchwork.checker.crashes;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The manual's rules by brute force, with nothing of the checker in it. It runs every prefix of every interleaving of a
 * {@link DiskProgram}, notes every value that each sector and length has had since it was synced, and tries every
 * combination of those with every subset of the changes to the names.
 */
final class NaiveDisk {
    private static final int SECTORS = 3;

    private static final class File {
        byte[] cached = {};
        final Set<Integer> lengths = new HashSet<>(Set.of(0));
        final List<Set<String>> sectors = new ArrayList<>();

        File() {
            sync();
        }

        void sync() {
            lengths.retainAll(Set.of(cached.length));
            sectors.clear();
            for (int i = 0; i < SECTORS; i++) {
                sectors.add(new HashSet<>(Set.of(sector(i))));
            }
        }

        void write(int from, int to, char letter) {
            int first = Math.min(from, cached.length);
            note(first, to);
            cached = Arrays.copyOf(cached, Math.max(cached.length, to));
            Arrays.fill(cached, from, to, (byte) letter);
            note(first, to);
        }

        void setLength(int length) {
            if (length > cached.length) {
                write(length, length, ' ');
            }
            cached = Arrays.copyOf(cached, length);
            lengths.add(length);
        }

        Set<String> remains() {
            Set<String> remains = new HashSet<>();
            for (String all : product(sectors)) {
                lengths.forEach(length -> remains.add(DiskProgram.runs(all.substring(0, length))));
            }
            return remains;
        }

        private void note(int from, int to) {
            lengths.add(cached.length);
            for (int at = from; at < to; at++) {
                sectors.get(at / 512).add(sector(at / 512));
                at |= 511;
            }
        }

        private String sector(int number) {
            byte[] padded = Arrays.copyOf(cached, SECTORS * 512);
            return new String(padded, number * 512, 512, StandardCharsets.ISO_8859_1);
        }
    }

    /** Takes the name {@code from} away and gives the name {@code to}. One of them may be empty. */
    private static final class Change {
        final String from;
        final String to;
        final File file;
        boolean durable;

        Change(String from, String to, File file) {
            this.from = from;
            this.to = to;
            this.file = file;
        }

        boolean applyTo(Map<String, File> names) {
            if (from.isEmpty() ? names.containsKey(to) : names.get(from) != file) {
                return false;
            }
            names.remove(from);
            names.put(to, file);
            names.remove("");
            return true;
        }
    }

    private final Map<String, File> open = new HashMap<>(Map.of("a", new File(), "b", new File()));
    private final Map<String, File> names = new HashMap<>(open);
    private final List<Change> changes = new ArrayList<>();
    private String printed = "";

    private NaiveDisk() {}

    /** Every state, as {@link DiskProgram#recover} describes one. */
    static Set<String> statesOf(List<List<String>> threads) {
        Set<String> states = new TreeSet<>();
        interleave(threads, new int[threads.size()], new ArrayList<>(), states);
        return states;
    }

    private static void interleave(List<List<String>> threads, int[] done, List<String> prefix, Set<String> states) {
        NaiveDisk disk = new NaiveDisk();
        prefix.forEach(disk::perform);
        disk.addStates(states);
        for (int thread = 0; thread < done.length; thread++) {
            if (done[thread] < threads.get(thread).size()) {
                prefix.add(threads.get(thread).get(done[thread]++));
                interleave(threads, done, prefix, states);
                done[thread]--;
                prefix.remove(prefix.size() - 1);
            }
        }
    }

    private void perform(String operation) {
        String[] words = operation.split(":", -1);
        String name = words[1];
        switch (words[0]) {
            case "write" ->
                open.get(name).write(Integer.parseInt(words[2]), Integer.parseInt(words[3]), words[4].charAt(0));
            case "length" -> open.get(name).setLength(Integer.parseInt(words[2]));
            case "sync" -> open.get(name).sync();
            case "print" -> printed += name;
            case "create" -> change(new Change("", name, new File()));
            case "delete" -> change(new Change(name, "", names.getOrDefault(name, new File())));
            case "rename" -> change(new Change(name, words[2], names.getOrDefault(name, new File())));
            case "sync-names" ->
                changes.forEach(change -> change.durable |= isIn(name, change.from) || isIn(name, change.to));
            default -> throw new IllegalArgumentException(operation);
        }
    }

    private static boolean isIn(String directory, String name) {
        return !name.isEmpty() && name.startsWith("d/") == directory.equals("d");
    }

    private void change(Change change) {
        if (change.applyTo(names)) {
            changes.add(change);
        }
    }

    private void addStates(Set<String> states) {
        for (int kept = 0; kept < 1 << changes.size(); kept++) {
            Map<String, File> left = new TreeMap<>(open);
            boolean possible = true;
            for (int i = 0; i < changes.size(); i++) {
                possible &= (kept >> i & 1) == 1 ? changes.get(i).applyTo(left) : !changes.get(i).durable;
            }
            List<Set<String>> parts = new ArrayList<>(List.of(Set.of(printed + ";")));
            left.forEach((name, file) -> parts.addAll(List.of(Set.of(" " + name + "="), file.remains())));
            if (possible) {
                states.addAll(product(parts));
            }
        }
    }

    private static List<String> product(List<Set<String>> parts) {
        List<String> all = List.of("");
        for (Set<String> part : parts) {
            all = all.stream()
                    .flatMap(start -> part.stream().map(start::concat))
                    .toList();
        }
        return all;
    }
}
