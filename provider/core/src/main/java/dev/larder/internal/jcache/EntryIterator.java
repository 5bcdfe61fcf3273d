package dev.larder.internal.jcache;

import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** The items of a cache. Each that stays for the whole walk is seen exactly once. */
final class EntryIterator<K, V> implements Iterator<Cache.Entry<K, V>> {
    private final Parts<K, V> parts;
    private final Writes<K, V> writes;
    private final Iterator<Object> keys;
    private @Nullable Object nextKey;
    private @Nullable Snapshot nextEntry;
    private @Nullable Object lastKey;

    EntryIterator(Parts<K, V> parts, Writes<K, V> writes) {
        this.parts = parts;
        this.writes = writes;
        keys = parts.guard.translating(parts.store::keys);
    }

    @Override
    public boolean hasNext() {
        try {
            while (nextEntry == null && keys.hasNext()) {
                Object key = keys.next();
                nextEntry = key instanceof PageKey ? null : parts.store.visit(key);
                nextKey = key;
            }
        } catch (StoreException failure) {
            throw parts.guard.translate(failure);
        }
        parts.guard.checkOpen();
        return nextEntry != null;
    }

    @Override
    public Cache.Entry<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Snapshot entry = Objects.requireNonNull(nextEntry);
        lastKey = Objects.requireNonNull(nextKey);
        nextEntry = null;
        parts.statistics.iterated();
        return new ReadEntry<>(copyOf(lastKey), parts.values.thaw(entry.value()), entry);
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
