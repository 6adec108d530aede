package io.latchwork.checker.search;

/**
 * Fingerprints of the graphs that a bounded search has been through, in a table of limited size. Forgetting one costs
 * only time. Two graphs are confused with a probability of about 2<sup>-62</sup> for each look-up.
 */
final class VisitedGraphs {
    private static final int WAYS = 4;
    private static final int MAX_SLOTS = 1 << 23;

    private long[] fingerprints = new long[1 << 12];

    /** One more than the preemptions that were left there; 0 for an empty slot. */
    private byte[] credits = new byte[fingerprints.length];

    private int additions;

    /** Returns false if the graph has been reached before with as many preemptions left. */
    boolean add(long fingerprint, int preemptionsLeft) {
        if (additions > fingerprints.length / 2 && fingerprints.length < MAX_SLOTS) {
            grow();
        }
        int first = (int) fingerprint & (fingerprints.length - WAYS);
        int victim = first + (additions & (WAYS - 1));
        for (int slot = first; slot < first + WAYS; slot++) {
            if (credits[slot] == 0 || fingerprints[slot] == fingerprint) {
                if (credits[slot] > preemptionsLeft) {
                    return false;
                }
                victim = slot;
                break;
            }
        }
        fingerprints[victim] = fingerprint;
        credits[victim] = (byte) (preemptionsLeft + 1);
        additions = (additions + 1) & Integer.MAX_VALUE;
        return true;
    }

    private void grow() {
        long[] oldFingerprints = fingerprints;
        byte[] oldCredits = credits;
        fingerprints = new long[oldFingerprints.length * 4 > MAX_SLOTS ? MAX_SLOTS : oldFingerprints.length * 4];
        credits = new byte[fingerprints.length];
        additions = 0;
        for (int slot = 0; slot < oldFingerprints.length; slot++) {
            if (oldCredits[slot] != 0) {
                add(oldFingerprints[slot], oldCredits[slot] - 1);
            }
        }
    }
}
