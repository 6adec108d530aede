package io.latchwork.cli.options;

import picocli.CommandLine.Option;

/** {@code --bounds}. */
public final class BoundsOption {
    @Option(names = "--bounds", description = "Also prints each check with its bounds, as the report files always do.")
    public boolean shown;
}
