package io.latchwork.checker.disk;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All the names on the disk at one moment. It is never changed. Directories have even numbers, and files odd ones.
 *
 * @param unused an even number above those of all the files and directories that there have been
 */
public record Tree(Map<Entry, Integer> entries, int unused) {
    /** The name of the working directory, which is all that the root holds. */
    public static final String WORKING_DIRECTORY = "simulated-disk";

    private static final int ROOT = 0;
    private static final int WORKING = 2;

    public static final Tree EMPTY = new Tree(Map.of(new Entry(ROOT, WORKING_DIRECTORY), WORKING), WORKING + 2);

    /** A name in a directory. */
    public record Entry(int directory, String name) {}

    /** A path from the root, and how the scenario wrote it. */
    public record Place(List<String> names, String shown) {}

    /** A creation has only {@code to}, and a deletion only {@code from}. A rename, with both, may replace a name. */
    public record Edit(@Nullable Entry from, @Nullable Entry to, int node) {
        boolean isIn(int directory) {
            return (from != null && from.directory == directory) || (to != null && to.directory == directory);
        }
    }

    public static boolean isDirectory(int node) {
        return node % 2 == 0;
    }

    /** The file or directory that the path leads to. */
    public int find(Place place) throws IOException {
        return walk(place, place.names.size());
    }

    /** What a directory holds, by name. */
    public SortedMap<String, Integer> list(int directory) {
        SortedMap<String, Integer> children = new TreeMap<>();
        entries.forEach((entry, node) -> {
            if (entry.directory == directory) {
                children.put(entry.name, node);
            }
        });
        return children;
    }

    /** Everything under the working directory, by its relative path. */
    SortedMap<String, Integer> paths() {
        SortedMap<String, Integer> paths = new TreeMap<>();
        addPaths("", WORKING, paths);
        return paths;
    }

    /** The names after the change. If it fails, they are the same. */
    public Tree after(DiskCall.NameChange change) {
        Edit edit = editOrNull(change);
        return edit == null ? this : with(edit);
    }

    @Nullable
    Edit editOrNull(DiskCall.NameChange change) {
        try {
            return change.editOf(this);
        } catch (IOException refused) {
            return null;
        }
    }

    /** Whether the edit can be made here too, where some earlier ones may have been lost. */
    boolean allows(Edit edit) {
        return edit.from == null ? !entries.containsKey(edit.to) : Objects.equals(entries.get(edit.from), edit.node);
    }

    Tree with(Edit edit) {
        Map<Entry, Integer> changed = new HashMap<>(entries);
        changed.remove(edit.from);
        if (edit.to != null) {
            changed.put(edit.to, edit.node);
        }
        return new Tree(changed, Math.max(unused, (edit.node | 1) + 1));
    }

    Edit creation(Place place, boolean isDirectory) throws IOException {
        return new Edit(null, vacant(place), isDirectory ? unused : unused + 1);
    }

    Edit link(Place existing, Place place) throws IOException {
        int node = find(existing);
        Entry entry = vacant(place);
        if (isDirectory(node)) {
            throw new FileSystemException(place.shown, existing.shown, "Operation not permitted");
        }
        return new Edit(null, entry, node);
    }

    Edit deletion(Place place) throws IOException {
        int node = find(place);
        requireNoChildren(node, place);
        return new Edit(entryOf(place), null, node);
    }

    Edit renaming(Place from, Place to, boolean replaces) throws IOException {
        int node = find(from);
        Entry target = entryOf(to);
        Integer old = entries.get(target);
        if (old != null && old == node) {
            return new Edit(target, target, node);
        }
        if (old != null && !replaces) {
            throw new FileAlreadyExistsException(to.shown);
        }
        if (old != null && isDirectory(old) != isDirectory(node)) {
            throw new FileSystemException(
                    from.shown, to.shown, isDirectory(old) ? "Is a directory" : "Not a directory");
        }
        if (old != null) {
            requireNoChildren(old, to);
        }
        for (int depth = 1; depth < to.names.size(); depth++) {
            if (walk(to, depth) == node) {
                throw new FileSystemException(from.shown, to.shown, "Invalid argument");
            }
        }
        return new Edit(entryOf(from), target, node);
    }

    private void requireNoChildren(int node, Place place) throws IOException {
        if (!list(node).isEmpty()) {
            throw new DirectoryNotEmptyException(place.shown);
        }
    }

    private Entry vacant(Place place) throws IOException {
        if (place.names.size() < 2 || entries.containsKey(entryOf(place))) {
            throw new FileAlreadyExistsException(place.shown);
        }
        return entryOf(place);
    }

    private Entry entryOf(Place place) throws IOException {
        int last = place.names.size() - 1;
        if (last < 1) {
            throw new FileSystemException(place.shown, null, "Device or resource busy");
        }
        return new Entry(requireDirectory(walk(place, last), place), place.names.get(last));
    }

    private int walk(Place place, int depth) throws IOException {
        int node = ROOT;
        for (String name : place.names.subList(0, depth)) {
            Integer next = entries.get(new Entry(requireDirectory(node, place), name));
            if (next == null) {
                throw new NoSuchFileException(place.shown);
            }
            node = next;
        }
        return node;
    }

    private static int requireDirectory(int node, Place place) throws IOException {
        if (!isDirectory(node)) {
            throw new FileSystemException(place.shown, null, "Not a directory");
        }
        return node;
    }

    private void addPaths(String prefix, int directory, Map<String, Integer> paths) {
        list(directory).forEach((name, node) -> {
            paths.put(prefix + name, node);
            addPaths(prefix + name + "/", node, paths);
        });
    }

    /** The tree that has just these paths, as {@link #paths} gives them. */
    static Tree of(SortedMap<String, Integer> paths) {
        Tree tree = EMPTY;
        for (Map.Entry<String, Integer> path : paths.entrySet()) {
            int slash = path.getKey().lastIndexOf('/');
            int parent = slash < 0
                    ? WORKING
                    : Objects.requireNonNull(paths.get(path.getKey().substring(0, slash)));
            tree = tree.with(new Edit(null, new Entry(parent, path.getKey().substring(slash + 1)), path.getValue()));
        }
        return tree;
    }

    /** The same paths, with numbers that depend on nothing but them. */
    static SortedMap<String, Integer> renumbered(SortedMap<String, Integer> paths) {
        Map<Integer, Integer> numbers = new HashMap<>();
        SortedMap<String, Integer> renumbered = new TreeMap<>();
        paths.forEach((path, node) -> renumbered.put(
                path, numbers.computeIfAbsent(node, first -> EMPTY.unused + 2 * renumbered.size() + node % 2)));
        return renumbered;
    }
}
