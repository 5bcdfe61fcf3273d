package dev.larder.internal.jcache;

import dev.larder.LarderEntry;
import dev.larder.internal.jcache.boundary.PlainEntry;
import dev.larder.internal.jcache.boundary.Unwrapping;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import java.time.Duration;
import java.util.Optional;

/** An entry as a read or an iterator found it. */
final class ReadEntry<K, V> extends PlainEntry<K, V> implements LarderEntry<K, V> {
    private final Snapshot snapshot;

    ReadEntry(K key, V value, Snapshot snapshot) {
        super(key, value);
        this.snapshot = snapshot;
    }

    @Override
    public long version() {
        return snapshot.version();
    }

    @Override
    public Duration age() {
        return Duration.ofNanos(snapshot.age());
    }

    @Override
    public Optional<Duration> timeLeft() {
        long nanos = snapshot.timeLeft();
        return nanos == Lifetimes.FOREVER ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        // An iterator's entry takes its age at the first asking, which is to be now.
        long unused = snapshot.age();
        return Unwrapping.as(type, this, LarderEntry.class);
    }
}
