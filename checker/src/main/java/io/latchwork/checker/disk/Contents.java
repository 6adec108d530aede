package io.latchwork.checker.disk;

import io.latchwork.checker.step.Bits;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The bytes of a file at one moment. It is never changed.
 *
 * @param sectors by number, as text with a character for each byte. Zeros at the end of a sector are left out, and so
 *     is a sector of nothing else, so equal files have equal maps and a gap costs nothing.
 */
public record Contents(long length, NavigableMap<Long, String> sectors) {
    public static final int SECTOR = 512;
    public static final Contents EMPTY = new Contents(0, new TreeMap<>());

    /** Up to {@code most} bytes from the position on; none at the end of the file. */
    public byte[] read(long position, int most) {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(most, length - position))];
        if (bytes.length > 0) {
            sectors.subMap(position / SECTOR, true, (position + bytes.length - 1) / SECTOR, true)
                    .forEach((number, sector) -> {
                        long start = number * SECTOR - position;
                        for (long i = Math.max(0, -start); i < Math.min(sector.length(), bytes.length - start); i++) {
                            bytes[(int) (start + i)] = (byte) sector.charAt((int) i);
                        }
                    });
        }
        return bytes;
    }

    Contents write(long position, String bytes) {
        long end = position + bytes.length();
        NavigableMap<Long, String> changed = new TreeMap<>(sectors);
        for (long number = position / SECTOR; number * SECTOR < end; number++) {
            long start = number * SECTOR;
            char[] sector = new char[SECTOR];
            String old = sector(number);
            old.getChars(0, old.length(), sector, 0);
            long from = Math.max(start, position);
            bytes.getChars((int) (from - position), (int) (Math.min(start + SECTOR, end) - position), sector, (int)
                    (from - start));
            put(changed, number, cut(new String(sector), SECTOR));
        }
        return new Contents(Math.max(length, end), changed);
    }

    Contents resize(long newLength) {
        long last = newLength / SECTOR;
        NavigableMap<Long, String> kept = new TreeMap<>(sectors.headMap(last, false));
        put(kept, last, cut(sector(last), newLength % SECTOR));
        return new Contents(newLength, kept);
    }

    String sector(long number) {
        return sectors.getOrDefault(number, "");
    }

    long fingerprint() {
        long hash = length;
        for (Map.Entry<Long, String> sector : sectors.entrySet()) {
            hash = Bits.mix(Bits.mix(hash, sector.getKey()), Bits.hash(sector.getValue()));
        }
        return hash;
    }

    /** Bytes as the text in which they are kept. */
    public static String pack(byte[] bytes, int count) {
        return new String(bytes, 0, count, StandardCharsets.ISO_8859_1);
    }

    /** The first bytes of a sector, without the zeros at their end. */
    static String cut(String sector, long bytes) {
        int end = (int) Math.min(sector.length(), bytes);
        while (end > 0 && sector.charAt(end - 1) == 0) {
            end--;
        }
        return sector.substring(0, end);
    }

    static void put(Map<Long, String> sectors, long number, String sector) {
        if (sector.isEmpty()) {
            sectors.remove(number);
        } else {
            sectors.put(number, sector);
        }
    }
}
