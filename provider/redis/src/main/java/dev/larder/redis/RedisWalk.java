package dev.larder.redis;

import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Walk;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each scanned key when its turn comes, so that no item has expired while it waited. */
final class RedisWalk implements Walk {
    private final Iterator<Object> keys;
    private final Function<Object, @Nullable Snapshot> read;
    private @Nullable Object key;

    RedisWalk(Iterator<Object> keys, Function<Object, @Nullable Snapshot> read) {
        this.keys = keys;
        this.read = read;
    }

    @Override
    public @Nullable Snapshot next() {
        Snapshot item = null;
        while (item == null && keys.hasNext()) {
            Object next = keys.next();
            item = next instanceof PageKey ? null : read.apply(next);
            key = next;
        }
        return item;
    }

    @Override
    public Object key() {
        return Objects.requireNonNull(key);
    }
}
