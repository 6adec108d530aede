package io.latchwork.checker.disk;

import static io.latchwork.checker.disk.Contents.SECTOR;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a power failure can leave of one file. Version n of the file is what it held after n changes. Its length, and
 * each sector by itself, can be that of any version since the last sync. Cutting a file short is a change to its
 * length only, and its sectors turn to zeros when it grows over them again.
 */
final class FileHistory {
    /** What is left, as the versions that its length and its unsynced sectors have. */
    record Remains(Contents contents, int lengthVersion, Map<Long, Integer> sectorVersions) {}

    private final List<Call> changes = new ArrayList<>();
    private final List<Call> syncs = new ArrayList<>();
    private final List<Contents> versions = new ArrayList<>(List.of(Contents.EMPTY));

    /** The versions that each sector can be left with, newest first. */
    private final NavigableMap<Long, List<Integer>> candidates = new TreeMap<>();

    private final int synced;

    FileHistory(int file, List<Call> calls) {
        for (Call call : calls) {
            if (call.what() instanceof DiskCall.FileChange change && change.file() == file) {
                changes.add(call);
                versions.add(change.applyTo(versions.get(versions.size() - 1)));
            } else if (call.what() instanceof DiskCall.Sync sync && sync.file() == file) {
                syncs.add(call);
            }
        }
        synced = syncs.stream().mapToInt(Call::changesSeen).max().orElse(0);
        versions.forEach(version ->
                version.sectors().keySet().forEach(sector -> candidates.computeIfAbsent(sector, this::versionsOf)));
    }

    /** A few of the remains, in which the writes are lost from some point on and none is torn. */
    Iterable<Remains> untorn() {
        Map<Contents, Remains> distinct = new LinkedHashMap<>();
        for (int last = changes.size(); last >= 0; last--) {
            int newest = last;
            Map<Long, Integer> chosen = new TreeMap<>();
            candidates.forEach((sector, possible) -> chosen.put(
                    sector,
                    possible.stream().filter(v -> v <= newest).findFirst().orElse(possible.get(possible.size() - 1))));
            Remains remains = remains(Math.max(last, synced), chosen);
            distinct.putIfAbsent(remains.contents, remains);
        }
        return distinct.values();
    }

    /** All the remains, each once, made as they are asked for. */
    Iterable<Remains> all() {
        Set<Long> seen = new HashSet<>();
        List<Integer> lengths = IntStream.iterate(changes.size(), v -> v >= synced, v -> v - 1)
                .filter(v -> seen.add(versions.get(v).length()))
                .boxed()
                .toList();
        return () -> lengths.stream()
                .map(this::withLengthOf)
                .reduce(Stream::concat)
                .orElseThrow()
                .iterator();
    }

    /** Says of each change that has not wholly reached the disk what became of it. */
    Map<Call, String> losses(Remains remains) {
        Map<Call, String> losses = new LinkedHashMap<>();
        long length = remains.contents.length();
        for (int version = 1; version <= changes.size(); version++) {
            Call change = changes.get(version - 1);
            Contents before = versions.get(version - 1);
            boolean lengthIsOlder = remains.lengthVersion < version;
            if (change.what() instanceof DiskCall.Write write) {
                long start = write.start(before);
                long end = start + write.bytes().length();
                List<String> lost = new ArrayList<>();
                int written = 0;
                for (long sector = start / SECTOR; sector * SECTOR < end; sector++, written++) {
                    boolean isOlder = remains.sectorVersions.getOrDefault(sector, version) < version;
                    if (isOlder || (lengthIsOlder && length < Math.min(end, (sector + 1) * SECTOR))) {
                        lost.add(String.valueOf(sector));
                    }
                }
                if (!lost.isEmpty()) {
                    losses.put(
                            change,
                            lost.size() == written
                                    ? "lost"
                                    : "torn, without sector" + (lost.size() == 1 ? " " : "s ")
                                            + String.join(", ", lost));
                }
            } else if (lengthIsOlder && before.length() != versions.get(version).length()) {
                losses.put(change, "lost");
            }
        }
        return losses;
    }

    /** Counts through the sectors' versions as through the digits of a number. */
    private Stream<Remains> withLengthOf(int lengthVersion) {
        long length = versions.get(lengthVersion).length();
        Map<Long, List<Integer>> digits = new TreeMap<>();
        long count = 1;
        for (Map.Entry<Long, List<Integer>> sector : candidates.entrySet()) {
            Set<String> seen = new HashSet<>();
            List<Integer> distinct = sector.getValue().stream()
                    .filter(version -> seen.add(visible(sector.getKey(), version, length)))
                    .toList();
            digits.put(sector.getKey(), distinct);
            count = Math.min(count * distinct.size(), TooManyStates.LIMIT + 1);
        }
        return IntStream.range(0, (int) count).mapToObj(number -> {
            Map<Long, Integer> chosen = new TreeMap<>();
            int rest = number;
            for (Map.Entry<Long, List<Integer>> digit : digits.entrySet()) {
                chosen.put(
                        digit.getKey(),
                        digit.getValue().get(rest % digit.getValue().size()));
                rest /= digit.getValue().size();
            }
            return remains(lengthVersion, chosen);
        });
    }

    private Remains remains(int lengthVersion, Map<Long, Integer> chosen) {
        long length = versions.get(lengthVersion).length();
        NavigableMap<Long, String> sectors = new TreeMap<>();
        chosen.forEach((sector, version) -> Contents.put(sectors, sector, visible(sector, version, length)));
        return new Remains(new Contents(length, sectors), lengthVersion, chosen);
    }

    private String visible(long sector, int version, long length) {
        return Contents.cut(versions.get(version).sector(sector), Math.max(0, length - sector * SECTOR));
    }

    private List<Integer> versionsOf(long sector) {
        int durable = syncs.stream()
                .filter(sync -> writesOut(sync, sector))
                .mapToInt(Call::changesSeen)
                .max()
                .orElse(0);
        List<Integer> possible = new ArrayList<>();
        for (int version = changes.size(); version > durable; version--) {
            if (dirties(version, sector)) {
                possible.add(version);
                possible.add(version - 1);
            }
        }
        possible.add(durable);
        return possible.stream().distinct().toList();
    }

    /** A sync passes over a sector that a failed sync has dropped, unless it has been written again. */
    private boolean writesOut(Call call, long sector) {
        DiskCall.Sync sync = (DiskCall.Sync) call.what();
        int version = call.changesSeen();
        while (version > 0 && !dirties(version, sector)) {
            if (changes.get(--version).what() instanceof DiskCall.FailedSync) {
                return false;
            }
        }
        return overlaps(sector, sync.from(), sync.to());
    }

    /** Whether the change that made this version wrote to the sector, or made the file grow into it. */
    private boolean dirties(int version, long sector) {
        Contents before = versions.get(version - 1);
        return overlaps(sector, before.length(), versions.get(version).length())
                || (changes.get(version - 1).what() instanceof DiskCall.Write write
                        && overlaps(
                                sector,
                                write.start(before),
                                write.start(before) + write.bytes().length()));
    }

    private static boolean overlaps(long sector, long from, long to) {
        return from < to && from < (sector + 1) * SECTOR && to > sector * SECTOR;
    }
}
