package io.latchwork.checker.disk;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a power failure can leave of the names. Each change may be lost unless a directory that it touched has been
 * synced since. The names are then as if the lost changes had never been made, so a change that needs a lost one, such
 * as the renaming of a file whose creation is lost, is lost with it.
 */
final class NameHistory {
    /** The names that are left, and the fewest changes whose loss leaves them. */
    record Remains(Tree tree, List<Call> lost) {}

    private NameHistory() {}

    /** Those that lose nothing come first. */
    static Collection<Remains> remains(List<Call> calls) throws TooManyStates {
        Map<Map<Tree.Entry, Integer>, Remains> possible = new LinkedHashMap<>();
        add(possible, new Remains(Tree.EMPTY, List.of()));
        Tree actual = Tree.EMPTY;
        for (Call call : calls) {
            Tree.Edit edit = call.what() instanceof DiskCall.NameChange change ? actual.editOrNull(change) : null;
            if (edit == null) {
                continue;
            }
            actual = actual.with(edit);
            boolean isDurable = calls.stream()
                    .anyMatch(other -> other.what() instanceof DiskCall.SyncDirectory sync
                            && other.changesSeen() > call.changesSeen()
                            && edit.isIn(sync.directory()));
            List<Remains> before = new ArrayList<>(possible.values());
            possible.clear();
            for (Remains remains : before) {
                if (remains.tree.allows(edit)) {
                    add(possible, new Remains(remains.tree.with(edit), remains.lost));
                }
                if (!isDurable) {
                    List<Call> lost = Stream.concat(remains.lost.stream(), Stream.of(call))
                            .toList();
                    add(possible, new Remains(remains.tree, lost));
                }
            }
            if (possible.size() > TooManyStates.LIMIT) {
                throw TooManyStates.ofOneMoment();
            }
        }
        return possible.values();
    }

    private static void add(Map<Map<Tree.Entry, Integer>, Remains> possible, Remains remains) {
        possible.merge(remains.tree.entries(), remains, (a, b) -> b.lost.size() < a.lost.size() ? b : a);
    }
}
