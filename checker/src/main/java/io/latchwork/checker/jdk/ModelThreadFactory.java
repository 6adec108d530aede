package io.latchwork.checker.jdk;

/** Stands in for {@link java.util.concurrent.ThreadFactory}. */
@FunctionalInterface
public interface ModelThreadFactory {
    ModelThread newThread(Runnable task);
}
