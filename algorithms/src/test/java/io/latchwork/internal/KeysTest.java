package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** How keys are spread, compared and printed. */
class KeysTest {
    @Test
    void poorHashCodesAreSpreadEvenly() {
        for (int stride : new int[] {1, -1, 16, 1 << 20}) {
            int[] counts = new int[10];
            for (int i = 0; i < 1000; i++) {
                counts[Hashes.index(i * stride, counts.length)]++;
            }
            for (int count : counts) {
                assertTrue(count > 70 && count < 130, count + " of 1,000 in one of 10, at a stride of " + stride);
            }
        }
    }

    @Test
    void anOwnKeyEqualsOnlyOneWithTheSameSubject() {
        OwnKey key = new OwnKey("t");
        assertEquals(key, new OwnKey(new String("t")));
        assertEquals(key.hashCode(), new OwnKey(new String("t")).hashCode());
        assertNotEquals(key, new OwnKey("u"));
        assertNotEquals(key.hashCode(), new OwnKey("u").hashCode());
        assertNotEquals(key, key.subject());
    }

    @Test
    void anObjectThatCannotBePrintedIsShownByItsIdentity() {
        class Broken {
            @Override
            public String toString() {
                throw new StackOverflowError("injected");
            }
        }
        Object key = new Broken();
        assertEquals("Broken@" + Integer.toHexString(System.identityHashCode(key)), Texts.of(key));
        assertEquals("7", Texts.of(7));
    }
}
