package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.Snapshot;
import org.jspecify.annotations.Nullable;

/** One thread's trip to the source for one key, which other readers of that key may wait for. */
final class Load {
    final Object key;
    final int thread = Waits.currentThread();
    final long startedAt;

    /** From the store, just before the source is asked. */
    volatile long ticket = Snapshot.ANY_VERSION;

    /** Set when a write, a removal or a newer load makes the result unfit to store. */
    volatile boolean overtaken;

    // The outcome, published by setting done. With neither an answer nor a failure, waiters load for themselves.
    private boolean answered;
    private @Nullable Object stored;
    private @Nullable RuntimeException failure;
    private volatile boolean done;
    private volatile boolean awaited;

    Load(Object key, long startedAt) {
        this.key = key;
        this.startedAt = startedAt;
    }

    /**
     * Tells whether the source has to be asked.
     *
     * @param cached what the store has now: another load or a write may have ended since the caller missed
     */
    boolean begin(long storeTicket, @Nullable Object cached) {
        ticket = storeTicket;
        if (cached != null) {
            answer(cached);
        }
        return cached == null;
    }

    void answer(@Nullable Object storedValue) {
        answered = true;
        stored = storedValue;
    }

    /** An interrupt was meant for the loading thread alone, so it is not shared. */
    void fail(RuntimeException thrown) {
        if (!answered
                && !Thread.currentThread().isInterrupted()
                && !(thrown.getCause() instanceof InterruptedException)) {
            failure = thrown;
        }
    }

    void finish() {
        done = true;
        if (awaited) {
            Waits.wakeAll(this);
        }
    }

    boolean isOwnAndRunning() {
        return !done && thread == Waits.currentThread();
    }

    /** Waits for the load, throws its failure, and tells whether it has an answer. */
    boolean await() {
        if (!done) {
            awaited = true;
            Waits.await(this, () -> done ? Waits.NOBODY : thread, () -> done);
        }
        if (failure != null) {
            throw failure;
        }
        return answered;
    }

    @Nullable
    Object stored() {
        return stored;
    }
}
