package dev.larder.internal.jcache;

import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** The items of a cache. Each that stays for the whole walk is seen exactly once. */
final class EntryIterator<K, V> implements Iterator<Cache.Entry<K, V>> {
    private final CacheContext<K, V> context;
    private final Writes<K, V> writes;
    private final Walk walk;
    private Cache.@Nullable Entry<K, V> next;
    private @Nullable Object lastKey;

    EntryIterator(CacheContext<K, V> context, Writes<K, V> writes) {
        this.context = context;
        this.writes = writes;
        walk = context.checks.translating(() -> context.store.walk(Touch.ACCESS));
    }

    @Override
    public boolean hasNext() {
        try {
            for (Snapshot item; next == null && (item = walk.next()) != null; ) {
                V value = context.values.thawOrMiss(item.value());
                next = value == null ? null : new ReadEntry<>(context.values.copyKey(walk.key()), value, item);
            }
        } catch (StoreException failure) {
            throw context.checks.translate(failure);
        }
        context.checks.checkOpen();
        return next != null;
    }

    @Override
    public Cache.Entry<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Cache.Entry<K, V> entry = Objects.requireNonNull(next);
        next = null;
        lastKey = walk.key();
        context.statistics.iterated();
        return entry;
    }

    @Override
    public void remove() {
        context.checks.checkOpen();
        Object key = lastKey;
        if (key == null) {
            throw new IllegalStateException("Call next() before each remove().");
        }
        lastKey = null;
        writes.remove(context.checks.translating(() -> context.values.copyKey(key)));
    }
}
