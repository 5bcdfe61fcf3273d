package dev.larder.internal.engine;

import dev.larder.internal.support.Log;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that caches without a stated bound share. Past the limit, the largest of them evicts.
 *
 * <p>Each cache reports its size only when it has drifted by a small step, so writers of different caches rarely meet
 * here, and the total may be off by that step for each cache.
 */
public final class MemoryBudget {
    /** A third of the maximum heap, for every manager that sets no budget of its own. */
    public static final MemoryBudget DEFAULT =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 3);

    private static final long LARGEST_STEP = 16 * 1024;

    private final long limit;
    private final long step;
    private final AtomicLong used = new AtomicLong();
    private final Set<Share> shares = ConcurrentHashMap.newKeySet();

    public MemoryBudget(long limit) {
        this.limit = limit;
        step = Math.min(LARGEST_STEP, limit / 1024);
    }

    long limit() {
        return limit;
    }

    Share join(String cacheName, Capacity capacity) {
        Share share = new Share(cacheName, capacity);
        shares.add(share);
        return share;
    }

    /** One cache's part. */
    final class Share {
        private static final long LEFT = -1;

        private final String cacheName;
        private final Capacity capacity;
        private final AtomicLong reported = new AtomicLong();
        private final AtomicBoolean warned = new AtomicBoolean();

        private Share(String cacheName, Capacity capacity) {
            this.cacheName = cacheName;
            this.capacity = capacity;
        }

        /** The bytes that this cache could hold if the others stayed as they are. */
        long room() {
            return limit - (used.get() - reported.get());
        }

        /** Follows a change of size, and enforces the limit. */
        void resized() {
            if (Math.abs(capacity.bytes() - reported.get()) > step) {
                report();
            }
            if (isOver()) {
                reclaim(0, 0);
            }
        }

        boolean isOver() {
            return used.get() > limit;
        }

        /** For a cache that does not evict: has larger caches make room. */
        void askForRoom(long bytes) {
            report();
            reclaim(bytes, capacity.bytes());
        }

        void report() {
            long before = reported.get();
            long now = Math.max(0, capacity.bytes());
            if (before != LEFT && reported.compareAndSet(before, now)) {
                used.addAndGet(now - before);
            }
        }

        void leave() {
            if (shares.remove(this)) {
                used.addAndGet(-reported.getAndSet(LEFT));
            }
        }

        private boolean shed(long bytes) {
            boolean shrunk = capacity.shrinkTo(capacity.bytes() - bytes);
            report();
            return shrunk;
        }

        void warnOnce() {
            if (!warned.get() && warned.compareAndSet(false, true)) {
                Log.warn("Cache \"" + cacheName + "\" has begun to evict: the caches without a bound have reached their"
                        + " memory budget of " + limit + " bytes, and it is the largest. Give it max-entries or"
                        + " max-bytes, or raise larder.memory-budget.");
            }
        }
    }

    private void reclaim(long wanted, long onlyAbove) {
        Set<Share> stuck = Set.of();
        for (long excess; (excess = used.get() + wanted - limit) > 0; ) {
            Share largest = null;
            long most = onlyAbove;
            for (Share share : shares) {
                long bytes = share.capacity.bytes();
                if (bytes > most && share.capacity.evicts() && !stuck.contains(share)) {
                    largest = share;
                    most = bytes;
                }
            }
            if (largest == null) {
                return;
            }
            // In steps, because another cache may become the largest, and other writers reclaim too.
            if (!largest.shed(Math.min(excess, Math.max(step, most / 64) + 1))) {
                stuck = new HashSet<>(stuck);
                stuck.add(largest);
            }
        }
    }
}
