package dev.larder.internal.jcache.load;

import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for a while that a source had no value for a key. A mark is an entry under a key of its own, so it takes room
 * and ages like any other, and nothing but a load ever sees it.
 *
 * <p>A load takes a ticket for the mark as well as for the item, and every write of the item removes the mark. So a write
 * outdates a mark that is on its way just as it outdates a value.
 */
public final class NotFoundMarks {
    private final Store store;
    private final Values<?, ?> values;
    final long timeout;

    public NotFoundMarks(Store store, Values<?, ?> values, long timeout) {
        this.store = store;
        this.values = values;
        this.timeout = timeout;
    }

    /** Whether a mark spares a read the trip to this source. */
    public boolean covers(Object key, Source source, Freshness freshness) {
        try {
            return source.kind != Source.Kind.QUERY
                    && stops(
                            store.read(new NotFoundKey(key), Touch.USE, freshness.maxAge(), freshness.leastVersion()),
                            source);
        } catch (StoreException leftToTheLoad) {
            return false;
        }
    }

    /** That the loader has no value says nothing of what a caller's own function has. */
    boolean stops(@Nullable Object storedMark, Source source) {
        Object mark = values.thawOrMiss(storedMark);
        return mark == NotFoundKey.Mark.BY_FUNCTION || (mark != null && source.kind == Source.Kind.LOADER);
    }

    Object markBy(Source source) {
        return values.freeze(
                source.kind == Source.Kind.LOADER ? NotFoundKey.Mark.BY_LOADER : NotFoundKey.Mark.BY_FUNCTION);
    }

    /** Ends the item's mark. A holder of the item's key may call this, since no holder of a mark waits for an item. */
    public void remove(Object item) {
        NotFoundKey key = new NotFoundKey(item);
        if (store.probe(key, Touch.NONE) == Store.KeyState.VACANT) {
            return;
        }
        try {
            Slot slot = store.hold(key);
            try {
                store.remove(slot, Ticket.NONE, Cause.INVALIDATION);
            } finally {
                store.release(slot);
            }
        } catch (StoreException failure) {
            if (!failure.isUnavailable()) {
                throw failure;
            }
            store.dropLater(key);
        }
    }
}
