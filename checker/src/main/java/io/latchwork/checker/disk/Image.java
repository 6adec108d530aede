package io.latchwork.checker.disk;

import io.latchwork.checker.step.Bits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the disk holds when a run begins. Disks with the same paths and bytes are equal, however they came about. */
public final class Image {
    public static final Image EMPTY = new Image(new TreeMap<>(), Map.of());

    private final SortedMap<String, Integer> paths;
    private final Map<Integer, Contents> files = new HashMap<>();

    Image(SortedMap<String, Integer> paths, Map<Integer, Contents> files) {
        this.paths = Tree.renumbered(paths);
        paths.forEach((path, node) -> this.files.put(this.paths.get(path), files.getOrDefault(node, Contents.EMPTY)));
    }

    public Tree tree() {
        return Tree.of(paths);
    }

    public Contents file(int number) {
        return files.getOrDefault(number, Contents.EMPTY);
    }

    long fingerprint() {
        long hash = 0;
        for (Map.Entry<String, Integer> path : paths.entrySet()) {
            hash = Bits.mix(Bits.mix(hash, Bits.hash(path.getKey())), path.getValue());
            hash = Bits.mix(hash, file(path.getValue()).fingerprint());
        }
        return hash;
    }

    /** A line for each file and directory. */
    List<String> describe() {
        return paths.entrySet().stream()
                .map(path -> Quoted.name(path.getKey())
                        + (Tree.isDirectory(path.getValue()) ? "/" : ": " + Quoted.contents(file(path.getValue()))))
                .toList();
    }
}
