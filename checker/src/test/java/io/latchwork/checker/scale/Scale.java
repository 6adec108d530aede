package io.latchwork.checker.scale;

import java.util.concurrent.Callable;

/** A scenario of a given size: starts its threads in order, then joins them. */
public abstract class Scale implements Callable<String> {
    protected final int n;

    protected Scale(String... size) {
        n = Integer.parseInt(size[0]);
    }

    protected abstract int threads();

    protected abstract void body(int id);

    @Override
    public String call() throws InterruptedException {
        int count = threads();
        Thread[] all = new Thread[count];
        for (int i = 0; i < count; i++) {
            int id = i;
            all[i] = new Thread(() -> body(id));
            all[i].start();
        }
        for (Thread thread : all) {
            thread.join();
        }
        return "";
    }
}
