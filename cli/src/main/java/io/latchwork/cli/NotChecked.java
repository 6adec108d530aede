package io.latchwork.cli;

/** A check that this hardware cannot run. It has no verdict. */
record NotChecked(String key, String harness, String name, String reason) {}
