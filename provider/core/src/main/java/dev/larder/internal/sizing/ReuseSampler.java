package dev.larder.internal.sizing;

import dev.larder.EvictionPolicy;
import dev.larder.SizingAdvice;
import dev.larder.internal.concurrent.Counter;
import dev.larder.internal.support.StackHeadroom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Watches the reads of one cache, and predicts its hit rate at other capacities.
 *
 * <p>Under LRU a read hits exactly when fewer other keys than the capacity were used since its key last was. So one
 * histogram of these distances gives the hit rate at every capacity, and {@link AdaptiveCurve} derives the other
 * policy's from it. Three things make it cheap:
 *
 * <ul> <li>{@link KeySample} follows only the keys whose hash is under a threshold, which bounds memory.
 * <li>{@link Survey} watches in bursts and rests between them, which bounds time, however small the cache is and
 * however hot a sampled key. <li>A reader that finds the survey busy leaves its read out instead of waiting.
 * </ul>
 */
public final class ReuseSampler {
    /** Long enough to outlast another reader's turn, so that a read is left out only under heavy contention. */
    private static final int LOCK_ATTEMPTS = 16;

    /** A resting survey is asked once in so many reads whether its rest is over. */
    private static final int BATCH = 2048;

    private final LongSupplier capacity;
    private final EvictionPolicy policy;
    private final LongSupplier clock;
    private final Counter reads = new Counter();
    private final LongAdder missedReads = new LongAdder();
    private final LongAdder leftOut = new LongAdder();
    private final ReentrantLock lock = new ReentrantLock();

    /** Guarded by the lock. Null until the first read. */
    private @Nullable Survey survey;

    /** The survey's threshold. Read without the lock, as a hint: the survey checks again. */
    private long threshold = KeySample.EVERY_KEY;

    /** Takes about how many entries fit now, or 0 if that is unknown. Readers ask it rarely, and it must not block. */
    public ReuseSampler(LongSupplier capacity, EvictionPolicy policy) {
        this(capacity, policy, System::nanoTime);
    }

    ReuseSampler(LongSupplier capacity, EvictionPolicy policy, LongSupplier clock) {
        this.policy = policy;
        this.capacity = capacity;
        this.clock = clock;
    }

    /** Notes a read that may use the cache. */
    public void read(int keyHashCode) {
        boolean batchEnded = (reads.increment() & (BATCH - 1)) == 0;
        long admitted = threshold;
        if (admitted != Survey.NO_KEY) {
            int key = KeySample.scramble(keyHashCode);
            if (Integer.toUnsignedLong(key) < admitted) {
                offer(key);
            }
        } else if (batchEnded) {
            wakeIfDue();
        }
    }

    /** While it rests, a caller may leave out {@link #read} and tell of many reads at once through {@link #missed}. */
    public boolean isResting() {
        return threshold == Survey.NO_KEY;
    }

    public void missed(int count) {
        missedReads.add(count);
        wakeIfDue();
    }

    private void offer(int key) {
        StackHeadroom.ensure();
        for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
            if (lock.tryLock()) {
                try {
                    Survey current = survey();
                    current.read(key);
                    publishThreshold(current.threshold());
                    return;
                } finally {
                    lock.unlock();
                }
            }
            Thread.onSpinWait();
        }
        leftOut.increment();
    }

    private void wakeIfDue() {
        StackHeadroom.ensure();
        if (lock.tryLock()) {
            try {
                Survey current = survey();
                current.wakeIfDue();
                publishThreshold(current.threshold());
            } finally {
                lock.unlock();
            }
        }
    }

    private Survey survey() {
        if (survey == null) {
            survey = new Survey(capacity, policy, clock, () -> reads.sum() + missedReads.sum(), leftOut);
        }
        return survey;
    }

    /** Every reader loads this object's cache line, so it is written only for a change. */
    private void publishThreshold(long current) {
        if (threshold != current) {
            threshold = current;
        }
    }

    /** Returns an immutable prediction, corrected by the real counts over the same reads. */
    public SizingAdvice advice(long hits, long misses) {
        long entries = capacity.getAsLong();
        if (entries <= 0 || hits + misses <= 0) {
            return Prediction.NONE;
        }
        StackHeadroom.ensure();
        lock.lock();
        try {
            return survey == null ? Prediction.NONE : survey.predict(entries, (double) hits / (hits + misses));
        } finally {
            lock.unlock();
        }
    }

    /** Forgets every read. */
    public void clear() {
        StackHeadroom.ensure();
        lock.lock();
        try {
            survey = null;
            reads.reset();
            missedReads.reset();
            leftOut.reset();
            publishThreshold(KeySample.EVERY_KEY);
        } finally {
            lock.unlock();
        }
    }
}
