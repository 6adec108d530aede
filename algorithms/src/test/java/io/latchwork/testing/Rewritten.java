package io.latchwork.testing;

/**
 * Runs each test of a class against a copy of the library in which a {@link Fault} can strike. A test gets what it needs
 * through its parameters, as {@link OnCopiedLibrary} explains. Their types must come from the JDK or from this package.
 */
public final class Rewritten extends OnCopiedLibrary {
    private static final CopyingLoader LOADER = CopyingLoader.sharingHelpers(FaultPoints::new);

    public Rewritten() {
        super(LOADER);
    }
}
