package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FinalFailureTest {
    @Test
    void itIsFoundBehindOtherExceptions() {
        Throwable fatal = new FinalFailure("for good", null);
        Throwable passing = new IOException("for now");
        for (int wrappers = 0; wrappers < 10; wrappers++) {
            assertTrue(FinalFailure.isBehind(fatal));
            assertFalse(FinalFailure.isBehind(passing));
            fatal = new IOException("wrapper", fatal);
            passing = new IOException("wrapper", passing);
        }
    }

    @Test
    void onlyTheFirstSixteenOfAChainAreLookedAt() {
        Throwable chain = new FinalFailure("for good", null);
        for (int length = 1; length <= 16; length++) {
            assertTrue(FinalFailure.isBehind(chain));
            chain = new IOException("wrapper", chain);
        }
        assertFalse(FinalFailure.isBehind(chain));
    }

    @Test
    void aCircleOfCausesIsNotFollowedForEver() {
        class Circle extends Exception {
            private static final long serialVersionUID = 1;
            private int rounds;

            @Override
            public synchronized Throwable getCause() {
                assertTrue(++rounds < 1000, "it goes round and round");
                return this;
            }
        }
        assertFalse(FinalFailure.isBehind(new Circle()));
    }
}
