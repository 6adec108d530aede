package io.latchwork.lincheck;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.IncompleteCheck;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlindSpotsTest {
    static final class SetsABit {
        void set(VarHandle field) {
            field.getAndBitwiseOr(this, 1);
        }
    }

    @Test
    void theLibraryHasNone() {
        assertDoesNotThrow(BlindSpots::refuseInLibrary);
    }

    @Test
    void aBitwiseUpdateIsRefused(@TempDir Path classes) throws IOException {
        try (InputStream bytes = SetsABit.class.getResourceAsStream("BlindSpotsTest$SetsABit.class")) {
            Files.copy(bytes, classes.resolve("SetsABit.class"));
        }
        IncompleteCheck refusal = assertThrows(IncompleteCheck.class, () -> BlindSpots.refuseUnder(classes));
        assertTrue(refusal.getMessage().startsWith("SetsABit.class uses getAndBitwise"), refusal.getMessage());
    }
}
