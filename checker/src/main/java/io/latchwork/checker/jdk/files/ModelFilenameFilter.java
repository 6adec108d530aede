package io.latchwork.checker.jdk.files;

/** Stands in for {@link java.io.FilenameFilter}. */
@FunctionalInterface
public interface ModelFilenameFilter {
    boolean accept(ModelFile directory, String name);
}
