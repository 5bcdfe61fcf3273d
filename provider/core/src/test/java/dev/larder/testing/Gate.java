package dev.larder.testing;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds a callback still until the test lets it go on. */
public final class Gate {
    private final CountDownLatch arrived = new CountDownLatch(1);
    private final CountDownLatch opened = new CountDownLatch(1);

    /** Called by the callback: reports its arrival, and waits until the gate is open. */
    public void pass() {
        arrived.countDown();
        // Longer than anything waits for a task, so that a call stuck behind this one is seen to be stuck.
        await(opened, 2 * Task.PATIENCE.toMillis(), "The gate was never opened");
    }

    public void awaitArrival() {
        await(arrived, Task.PATIENCE.toMillis(), "Nothing arrived at the gate");
    }

    public void open() {
        opened.countDown();
    }

    private static void await(CountDownLatch latch, long millis, String failure) {
        try {
            if (!latch.await(millis, TimeUnit.MILLISECONDS)) {
                throw new AssertionError(failure);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted at the gate", e);
        }
    }
}
