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

    /** A load of the same key that was running when this one began, but was too old to share. */
    volatile @Nullable Load older;

    /** Set once the result must not be stored: it has been, or a write, a removal or a newer load came first. */
    volatile boolean spent;

    // The outcome, which setting done publishes. With neither an answer nor a failure, waiters load for themselves.
    private boolean answered;
    private @Nullable Object stored;
    private long weight;
    private @Nullable RuntimeException failure;
    private volatile boolean done;
    private volatile boolean awaited;

    Load(Object key, long startedAt) {
        this.key = key;
        this.startedAt = startedAt;
    }

    void answer(@Nullable Object storedValue, long itsWeight) {
        answered = true;
        stored = storedValue;
        weight = itsWeight;
    }

    /** An interrupt was meant for the loading thread alone, so it is not shared. */
    void fail(RuntimeException thrown) {
        if (!done
                && !answered
                && !Thread.currentThread().isInterrupted()
                && !(thrown.getCause() instanceof InterruptedException)) {
            failure = thrown;
        }
    }

    void publish() {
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

    long weight() {
        return weight;
    }
}
