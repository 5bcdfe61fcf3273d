package dev.larder.internal.jcache;

import dev.larder.EntryLock;
import dev.larder.EntryLockedException;
import dev.larder.LockLostException;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.Arguments;
import java.time.Duration;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Entry locks, which are leases in the store. The arguments have been checked. */
final class Locks<K, V> {
    private final Commit<K, V> commit;
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;

    Locks(CacheContext<K, V> context) {
        commit = context.commit;
        checks = context.checks;
        values = context.values;
        statistics = context.statistics;
        store = context.store;
    }

    @Nullable
    EntryLock<V> getAndLock(K key, long lease) {
        return commit.<@Nullable EntryLock<V>>onKey(key, slot -> {
            if (store.lease(slot) != Slots.NO_LEASE) {
                throw locked("Try again later, or wait with lock(key, lease, wait).");
            }
            if (store.get(slot) == null) {
                statistics.read(key, false);
                store.keep(slot, Touch.NONE, Cause.WRITE);
                return null;
            }
            return take(slot, key, lease);
        });
    }

    EntryLock<V> lock(K key, long lease, long wait) {
        EntryLock<V> lock = tryLock(key, lease);
        long start = lock == null ? System.nanoTime() : 0;
        while (lock == null) {
            long left = wait - (System.nanoTime() - start);
            if (left <= 0) {
                throw locked("Wait longer, or hold locks more briefly.");
            }
            try {
                store.awaitLeaseEnd(key, left);
            } catch (StoreException failure) {
                throw checks.translate(failure);
            }
            lock = tryLock(key, lease);
        }
        return lock;
    }

    private @Nullable EntryLock<V> tryLock(K key, long lease) {
        return commit.<@Nullable EntryLock<V>>onKey(
                key, slot -> store.lease(slot) == Slots.NO_LEASE ? take(slot, key, lease) : null);
    }

    /** Taking a lock reads the value. The lease begins last, so that no failure leaves one that nobody has. */
    private EntryLock<V> take(Slot slot, K key, long lease) {
        V value = values.thawIfAny(store.get(slot));
        K ownKey = values.copyKey(key);
        statistics.read(key, value != null);
        store.keep(slot, value == null ? Touch.NONE : Touch.ACCESS, Cause.WRITE);
        return new Held(ownKey, value, store.setLease(slot, lease));
    }

    private EntryLockedException locked(String wayOut) {
        return new EntryLockedException(checks.about("has this key locked. " + wayOut));
    }

    private final class Held implements EntryLock<V> {
        private final K key;
        private final @Nullable V value;
        private final long token;

        /** Only spares {@link #close} a visit to the store, so it needs no order. */
        private boolean released;

        Held(K key, @Nullable V value, long token) {
            this.key = key;
            this.value = value;
            this.token = token;
        }

        @Override
        public @Nullable V value() {
            return value;
        }

        @Override
        public void putAndUnlock(V newValue) {
            checks.checkEntry(key, newValue);
            put(newValue, ExpiryRules.BY_POLICY);
        }

        @Override
        public void putAndUnlock(V newValue, Duration timeout) {
            checks.checkEntry(key, newValue);
            put(newValue, Arguments.positiveNanos(timeout, "timeout"));
        }

        private void put(V newValue, long timeout) {
            long start = statistics.start(statistics.putTime);
            released = commit.onKey(key, slot -> {
                checkHeld(slot);
                commit.set(slot, key, newValue, timeout);
                return true;
            });
            statistics.putTime.stop(start, 1);
        }

        @Override
        public void unlock() {
            checks.checkOpen();
            release(ExpiryRules.BY_POLICY);
        }

        @Override
        public void unlock(Duration timeout) {
            checks.checkOpen();
            release(Arguments.positiveNanos(timeout, "timeout"));
        }

        private void release(long timeout) {
            released = commit.onKey(key, slot -> {
                checkHeld(slot);
                if (timeout != ExpiryRules.BY_POLICY && store.get(slot) != null) {
                    store.setTimeout(slot, timeout);
                }
                store.setLease(slot, 0);
                return true;
            });
        }

        private void checkHeld(Slot slot) {
            if (store.lease(slot) != token) {
                throw new LockLostException(
                        checks.about(
                                "no longer has this lock: it was released, its lease ended, or a"
                                        + " plain write broke it. Nothing was changed. Lock the key again and repeat the work."));
            }
        }

        @Override
        public void close() {
            try {
                if (!released) {
                    unlock();
                }
            } catch (CacheException | IllegalStateException gone) {
                // The lock is lost or cannot be reached, and ends with its lease at the latest.
            }
        }
    }
}
