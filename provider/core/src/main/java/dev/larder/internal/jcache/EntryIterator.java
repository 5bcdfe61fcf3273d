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
    private @Nullable Snapshot nextItem;
    private @Nullable V nextValue;
    private @Nullable Object lastKey;

    EntryIterator(CacheContext<K, V> context, Writes<K, V> writes) {
        this.context = context;
        this.writes = writes;
        walk = context.checks.translating(() -> context.store.walk(Touch.ACCESS));
    }

    @Override
    public boolean hasNext() {
        try {
            while (nextValue == null && (nextItem = walk.next()) != null) {
                nextValue = context.values.thawOrMiss(nextItem.value());
            }
        } catch (StoreException failure) {
            throw context.checks.translate(failure);
        }
        context.checks.checkOpen();
        return nextValue != null;
    }

    /** The entry is made here and stored nowhere, so that the compiler can keep it off the heap. */
    @Override
    public Cache.Entry<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        V value = Objects.requireNonNull(nextValue);
        nextValue = null;
        lastKey = walk.key();
        context.statistics.iterated();
        return new ReadEntry<>(copyOf(lastKey), value, Objects.requireNonNull(nextItem));
    }

    @Override
    public void remove() {
        context.checks.checkOpen();
        Object key = lastKey;
        if (key == null) {
            throw new IllegalStateException("Call next() before each remove().");
        }
        lastKey = null;
        writes.remove(copyOf(key));
    }

    private K copyOf(Object key) {
        return context.checks.translating(() -> context.values.copyKey(key));
    }
}
