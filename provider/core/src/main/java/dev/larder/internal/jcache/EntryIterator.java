package dev.larder.internal.jcache;

import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Walk;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** The items of a cache. Each that stays for the whole walk is seen exactly once. */
final class EntryIterator<K, V> implements Iterator<Cache.Entry<K, V>> {
    private final Parts<K, V> parts;
    private final Writes<K, V> writes;
    private final Walk walk;
    private @Nullable Snapshot nextItem;
    private @Nullable Object lastKey;

    EntryIterator(Parts<K, V> parts, Writes<K, V> writes) {
        this.parts = parts;
        this.writes = writes;
        walk = parts.guard.translating(parts.store::walk);
    }

    @Override
    public boolean hasNext() {
        try {
            if (nextItem == null) {
                nextItem = walk.next();
            }
        } catch (StoreException failure) {
            throw parts.guard.translate(failure);
        }
        parts.guard.checkOpen();
        return nextItem != null;
    }

    @Override
    public Cache.Entry<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Snapshot item = Objects.requireNonNull(nextItem);
        nextItem = null;
        lastKey = walk.key();
        parts.statistics.iterated();
        return new ReadEntry<>(copyOf(lastKey), parts.values.thaw(item.value()), item, walk);
    }

    @Override
    public void remove() {
        parts.guard.checkOpen();
        Object key = lastKey;
        if (key == null) {
            throw new IllegalStateException("Call next() before each remove().");
        }
        lastKey = null;
        writes.remove(copyOf(key));
    }

    private K copyOf(Object key) {
        try {
            return parts.values.copyKey(key);
        } catch (StoreException failure) {
            throw parts.guard.translate(failure);
        }
    }
}
