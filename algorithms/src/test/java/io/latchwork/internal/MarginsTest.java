package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class MarginsTest {
    @Test
    void bothEndsHaveAtLeast128Bytes() {
        assertMargins(Margins.longs(100).length, Margins.LONGS, Long.BYTES);
        assertMargins(Margins.ints(100).length, Margins.INTS, Integer.BYTES);
        assertMargins(Margins.references(100).length, Margins.REFERENCES, Integer.BYTES); // compressed
    }

    private static void assertMargins(int length, int margin, int elementBytes) {
        assertEquals(margin + 100 + margin, length);
        assertTrue(margin * elementBytes >= 128);
    }
}
