package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class FramesTest {
    private final Frames frames = new Frames(0x0123_4567_89AB_CDEFL, 0x11A2_B3C4);
    private final byte[] header = new byte[Frames.HEADER_BYTES];

    @Test
    void aHeaderOfFormat1HasTheseBytesEvenFarIntoTheLog() {
        long position = 5_000_000_000_123L;
        frames.writeHeader(header, position, 0x3182_93A4, 0xF1E2_D3C4);
        assertEquals(
                "318293a4" + "11a2b3c4" + "f1e2d3c4" + "8980b8ea",
                HexFormat.of().formatHex(header));
        assertEquals(List.of(0x3182_93A4, 0xF1E2_D3C4), List.of(Frames.length(header), Frames.checksum(header)));
        assertTrue(frames.isSealed(header, position) && frames.isOfThisRun(header));
        assertFalse(frames.isSealed(header, position + (1L << 32)));
        assertFalse(new Frames(frames.salt(), 1).isOfThisRun(header));
    }

    @Test
    void aHeaderThatNoRunCanHaveWrittenIsRefusedWhateverItsSeal() {
        for (int length : new int[] {-1, 0, 1 << 30, (1 << 30) + 1}) {
            frames.writeHeader(header, 0, length, 0);
            assertEquals(length == 0 || length == 1 << 30, frames.isSealed(header, 0), "length " + length);
        }
        new Frames(frames.salt(), 0).writeHeader(header, 0, 1, 0);
        assertFalse(frames.isSealed(header, 0));
    }
}
