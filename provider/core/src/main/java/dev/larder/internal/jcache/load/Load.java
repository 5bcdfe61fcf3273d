package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.Ticket;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import org.jspecify.annotations.Nullable;

/** One key's part in a {@link Fetch}, which other readers of that key may wait for. */
public final class Load extends Ticket {
    private static final int MOST_CAUSES = 32;

    final Fetch fetch;

    /** A load of the same key that was running when this one began, but could not be shared. */
    volatile @Nullable Load older;

    /** Set once the result must be neither stored nor shared: it has been stored, or a write or a newer load came first. */
    volatile boolean superseded;

    /** Whether other readers can find it. */
    boolean listed;

    // The outcome, which setting done publishes. With neither an answer nor a failure, waiters load for themselves.
    private boolean answered;
    private @Nullable Object stored;
    private long weight;
    private long timeout;
    private @Nullable RuntimeException failure;
    private volatile boolean done;
    private volatile boolean awaited;

    Load(Object key, Fetch fetch) {
        super(key);
        this.fetch = fetch;
    }

    void answer(@Nullable Object storedValue, long itsWeight, long itsTimeout) {
        stored = storedValue;
        weight = itsWeight;
        timeout = itsTimeout;
        answered = true;
    }

    /** An interrupt was meant for the loading thread alone, so it is not shared. */
    void fail(RuntimeException thrown) {
        if (!done && !answered && !Thread.currentThread().isInterrupted() && !stemsFromInterrupt(thrown)) {
            failure = thrown;
        }
    }

    private static boolean stemsFromInterrupt(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            // The subclasses of InterruptedIOException are time-outs.
            if (cause instanceof InterruptedException
                    || cause instanceof ClosedByInterruptException
                    || cause instanceof java.nio.channels.FileLockInterruptionException
                    || cause.getClass() == InterruptedIOException.class) {
                return true;
            }
        }
        return false;
    }

    void publish() {
        done = true;
        if (awaited) {
            Waits.wakeAll(this);
        }
    }

    boolean isDone() {
        return done;
    }

    boolean isRunningOnThisThread() {
        return !done && fetch.thread == Waits.currentThread();
    }

    /** Waits for the outcome. It returns early after an interrupt, or if the loading thread waits for this one. */
    void await() {
        if (!done) {
            awaited = true;
            Waits.awaitUnlessNeeded(this, () -> done ? Waits.NOBODY : fetch.thread, () -> done);
        }
    }

    /** Whether the source has answered. For the load's own fetch, or once it is done. */
    boolean isAnswered() {
        return answered;
    }

    void throwIfFailed() {
        if (failure != null) {
            throw failure;
        }
    }

    /** The stored form of the source's answer, or else of the value that made asking needless. */
    public @Nullable Object value() {
        return answered ? stored : found;
    }

    long weight() {
        return weight;
    }

    long timeout() {
        return timeout;
    }
}
