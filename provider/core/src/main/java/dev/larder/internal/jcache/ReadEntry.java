package dev.larder.internal.jcache;

import dev.larder.LarderEntry;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Walk;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An entry as a read or an iterator found it. */
final class ReadEntry<K, V> extends PlainEntry<K, V> implements LarderEntry<K, V> {
    private Snapshot snapshot;

    /** Tells the age of an iterator's entry, when that is first unwrapped or asked. */
    private final @Nullable Walk walk;

    ReadEntry(K key, V value, Snapshot snapshot, @Nullable Walk walk) {
        super(key, value);
        this.snapshot = snapshot;
        this.walk = walk;
    }

    private Snapshot timed() {
        Snapshot seen = snapshot;
        if (walk != null) {
            seen = new Snapshot(seen.value(), seen.version(), walk.ageOf(seen), seen.timeLeft());
            snapshot = seen;
        }
        return seen;
    }

    @Override
    public long version() {
        return snapshot.version();
    }

    @Override
    public Duration age() {
        return Duration.ofNanos(timed().age());
    }

    @Override
    public Optional<Duration> timeLeft() {
        long nanos = snapshot.timeLeft();
        return nanos == Lifetimes.FOREVER ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        timed();
        return Unwrapping.as(type, this, LarderEntry.class);
    }
}
