package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.support.Causes;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileLockInterruptionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One key's part in a {@link Fetch}, which other readers of that key may wait for. */
public final class Load extends Ticket {
    final Fetch fetch;

    /** A load of the same key that was running when this one began, but could not be shared. */
    volatile @Nullable Load older;

    /** Set once the result must be neither stored nor shared: it has been stored, or a write or a newer load came first. */
    volatile boolean superseded;

    /** For a load that was queued for a worker, what starts it without one unless it has begun. */
    volatile @Nullable Runnable jumpQueue;

    /** Whether other readers can find it. */
    boolean listed;

    /** The claim to store a not-found mark, in a cache that keeps them. */
    @Nullable
    Ticket mark;

    /** Whether a mark made asking the source needless. */
    boolean marked;

    /** Whether someone has taken charge of the value, to store it or to report it as kept out. Guarded by this. */
    private boolean claimed;

    /** For the waiters that do not block. Made when the first comes. */
    private volatile @Nullable CompletableFuture<Void> finished;

    private volatile boolean unlisted;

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

    static boolean stemsFromInterrupt(Throwable thrown) {
        // The subclasses of InterruptedIOException are time-outs.
        return Causes.chain(thrown).stream()
                .anyMatch(cause -> cause instanceof InterruptedException
                        || cause instanceof ClosedByInterruptException
                        || cause instanceof FileLockInterruptionException
                        || cause.getClass() == InterruptedIOException.class);
    }

    void publish() {
        done = true;
        if (awaited) {
            Waits.wakeAll(this);
        }
    }

    /** Call once the value is in the cache, or never will be. */
    void releaseWaiters() {
        unlisted = true;
        CompletableFuture<Void> waiters = finished;
        if (waiters != null) {
            waiters.complete(null);
        }
    }

    /** Completes, and never fails, when the load has ended or has passed the load timeout. */
    CompletableFuture<Void> finished() {
        CompletableFuture<Void> waiters;
        synchronized (this) {
            if (finished == null) {
                finished = new CompletableFuture<>();
            }
            waiters = finished;
        }
        if (unlisted) {
            waiters.complete(null);
        }
        return waiters;
    }

    void endAsyncWaits(Executor workers) {
        CompletableFuture<Void> waiters = finished;
        if (waiters != null && !waiters.isDone()) {
            workers.execute(() -> waiters.complete(null));
        }
    }

    /** True for the first caller only. */
    synchronized boolean claim() {
        boolean first = !claimed;
        claimed = true;
        return first;
    }

    boolean isDone() {
        return done;
    }

    boolean isRunningOnThisThread() {
        return !done && fetch.thread == Waits.currentThread();
    }

    /** Waits for the outcome. It returns early after an interrupt, or if the loading thread waits for this one. */
    void await(BooleanSupplier timedOut) {
        if (!done) {
            awaited = true;
            Waits.awaitUnlessNeeded(this, () -> done ? Waits.NOBODY : fetch.thread, () -> {
                // Every worker may be waiting as this thread is.
                Runnable start = jumpQueue;
                if (start != null) {
                    start.run();
                }
                return done || timedOut.getAsBoolean();
            });
        }
    }

    /** Whether the source has answered. For the load's own fetch, or once it is done. */
    boolean isAnswered() {
        return answered;
    }

    /**
     * Whether {@link #value} is the result for a caller with this fetch. A value that was found in the cache may have expired
     * before another caller came, so only an answer is shared. This throws a failure that is shared.
     */
    boolean hasResultFor(Fetch callers) {
        if (fetch.equals(callers)) {
            return answered || found != null || marked;
        }
        if (!done) {
            return false;
        }
        if (failure != null) {
            throw failure;
        }
        return answered;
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
