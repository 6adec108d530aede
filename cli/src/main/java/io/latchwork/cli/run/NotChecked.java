package io.latchwork.cli.run;

/** A check that this hardware cannot run. It has no verdict. */
public record NotChecked(String key, String harness, String name, String reason) {}
