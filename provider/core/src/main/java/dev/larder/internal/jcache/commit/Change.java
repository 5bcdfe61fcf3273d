package dev.larder.internal.jcache.commit;

import dev.larder.internal.jcache.boundary.PlainEntry;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.store.Ticket;
import org.jspecify.annotations.Nullable;

/** One key's part in a bulk write. */
public final class Change<K, V> {
    final K key;

    /** What the writer is given: an entry to write, or a key to delete. */
    final Object forWriter;

    /** Null to drop the key. */
    private final @Nullable Object stored;

    private final long weight;
    private final long timeout;
    private final Cause cause;
    private long ttl = Lifetimes.UNCHANGED;
    private long ticket = Ticket.NONE;

    private Change(K key, Object forWriter, @Nullable Object stored, long weight, long timeout, Cause cause) {
        this.key = key;
        this.forWriter = forWriter;
        this.stored = stored;
        this.weight = weight;
        this.timeout = timeout;
        this.cause = cause;
    }

    public static <K, V> Change<K, V> put(K key, V value, Object stored, long weight, long timeout) {
        return new Change<>(key, new PlainEntry<>(key, value), stored, weight, timeout, Cause.WRITE);
    }

    /** A write that goes to the writer, and only drops the cached copy. */
    public static <K, V> Change<K, V> bypass(K key, V value) {
        return new Change<>(key, new PlainEntry<>(key, value), null, Slots.NO_VALUE, 0, Cause.INVALIDATION);
    }

    public static <K, V> Change<K, V> removal(K key) {
        return new Change<>(key, key, null, Slots.NO_VALUE, 0, Cause.WRITE);
    }

    boolean isRemoval() {
        return stored == null && cause == Cause.WRITE;
    }

    void askPolicy(Commit<K, V> commit, Slot slot) {
        if (stored != null) {
            ttl = commit.ttl(slot, timeout);
        }
    }

    void prepare(Commit<K, V> commit, Slot slot) {
        ticket = commit.prepare(slot, weight, ttl);
    }

    void apply(Commit<K, V> commit, Slot slot) {
        if (stored == null) {
            commit.drop(slot, Ticket.NONE, cause);
        } else {
            commit.store(slot, key, stored, weight, ttl, timeout, ticket, cause);
        }
    }
}
