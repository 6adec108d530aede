package io.latchwork.checker.jdk.files;

/** Stands in for {@link java.io.FileFilter}. */
@FunctionalInterface
public interface ModelFileFilter {
    boolean accept(ModelFile file);
}
