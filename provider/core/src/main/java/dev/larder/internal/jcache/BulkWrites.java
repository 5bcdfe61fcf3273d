package dev.larder.internal.jcache;

import dev.larder.CacheUnavailableException;
import dev.larder.internal.jcache.commit.Batch;
import dev.larder.internal.jcache.commit.Change;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.StackHeadroom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes of many keys, and of all. */
final class BulkWrites<K, V> {
    /** {@code removeAll()} holds this many keys at a time. */
    private static final int BATCH = 4096;

    private final CacheContext<K, V> context;

    BulkWrites(CacheContext<K, V> context) {
        this.context = context;
    }

    /** With bypass the entries go to the writer alone, and their cached copies are dropped. */
    void putAll(@Nullable Map<? extends K, ? extends V> entries, boolean bypass) {
        context.checks.checkOpen();
        long start = context.statistics.start(context.statistics.putTime);
        List<Change<K, V>> changes =
                new ArrayList<>(Arguments.present(entries, "entries").size());
        context.checks.run(() -> Arguments.present(entries, "entries")
                .forEach((key, value) -> changes.add(changeOf(key, value, bypass))));
        Batch.apply(context.commit, changes, !context.evicts);
        context.statistics.putTime.stop(start, changes.size());
    }

    private Change<K, V> changeOf(K key, V value, boolean bypass) {
        context.checks.checkEntry(key, value);
        // Copied to find out now, before any change, whether it can be.
        context.values.copyKey(key);
        if (bypass) {
            return Change.bypass(key, value);
        }
        Object stored = context.values.freeze(value);
        return Change.put(
                key,
                value,
                stored,
                context.values.weigh(key, value, stored),
                context.expiry.timeoutOf(key, value, ExpiryRules.BY_POLICY));
    }

    void removeAll(List<K> keys) {
        long start = context.statistics.start(context.statistics.removeTime);
        List<Change<K, V>> changes = new ArrayList<>(keys.size());
        keys.forEach(key -> changes.add(Change.removal(key)));
        Batch.apply(context.commit, changes, !context.evicts);
        context.statistics.removeTime.stop(start, changes.size());
    }

    void removeAll() {
        Statistics statistics = context.statistics;
        boolean unheard = context.onHeap && !context.writesThrough && !context.events.any() && context.removals == null;
        if (unheard && !statistics.isEnabled()) {
            clear(true);
        } else if (unheard && !context.hasInternalKeys) {
            // Expired entries are no removals.
            context.store.space().cleanUp();
            statistics.removals.add(clear(true));
        } else {
            clear(false);
            try {
                context.checks.run(this::removeEachItem);
            } catch (CacheUnavailableException outage) {
                context.store.dropLater(null);
                throw outage;
            }
        }
    }

    private void removeEachItem() {
        List<K> batch = new ArrayList<>();
        for (Walk walk = context.store.walk(Touch.NONE); walk.next() != null; ) {
            batch.add(context.values.copyKey(walk.key()));
            if (batch.size() == BATCH) {
                removeAll(batch);
                batch.clear();
            }
        }
        removeAll(batch);
    }

    /** Ends all loads and locks, and drops the entries or, without {@code items}, only the internal ones. */
    long clear(boolean items) {
        StackHeadroom.ensure();
        context.loads.supersedeAll();
        return context.checks.translating(() -> context.store.clear(items));
    }
}
