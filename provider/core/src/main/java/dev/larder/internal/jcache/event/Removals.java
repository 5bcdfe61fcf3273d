package dev.larder.internal.jcache.event;

import dev.larder.RemovalCause;
import dev.larder.RemovalListener;
import dev.larder.internal.concurrent.KeyedQueue;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.support.Log;

/** Tells a {@link RemovalListener} of each value that leaves, in the background and in order for each key. */
public final class Removals<K, V> {
    /** Longer than for other listeners, since this one closes resources. */
    private static final long CLOSE_PATIENCE_NANOS = 5_000_000_000L;

    private record Removal(Object key, Object stored, RemovalCause cause) {}

    private final Checks<K, V> checks;
    private final KeyedQueue<Removal> queue;

    public Removals(RemovalListener<K, V> listener, Checks<K, V> checks, Values<K, V> values, ClassLoader loader) {
        this.checks = checks;
        queue = new KeyedQueue<>(
                loader,
                removal -> listener.onRemoval(values.copyKey(removal.key), values.thaw(removal.stored), removal.cause),
                failure -> Log.warn(checks.about("has a removal listener that threw."), failure));
    }

    /** The key must be one that nobody changes. This never waits, and runs none of the listener's code. */
    public void add(Object key, Object stored, RemovalCause cause) {
        queue.add(key, new Removal(key, stored, cause), Sizes.ofEntry(key, stored));
    }

    /** Slows a writer down to the listener's pace. It must have released the key. */
    public void awaitRoom(Object key) {
        queue.awaitRoom(key);
    }

    public void awaitDelivered() {
        queue.awaitDelivered();
    }

    public void close() {
        if (!queue.close(CLOSE_PATIENCE_NANOS)) {
            Log.warn(
                    checks.about("closed while its removal listener was stuck. It hears of the rest once it returns."));
        }
    }
}
