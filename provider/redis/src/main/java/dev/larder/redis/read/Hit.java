package dev.larder.redis.read;

import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.redis.format.StoredRecord;

/**
 * An entry as the server gave it. Age and time left are nanoseconds, and mean something only if the read asked for
 * times. They count as of when the request was sent, so the age is never understated nor the time left overstated.
 *
 * @param askedAt the {@link System#nanoTime} before the request was sent
 */
public record Hit(StoredRecord record, StoredValue value, long askedAt, long ageThen, long timeLeftThen) {
    long age() {
        return ageThen + (System.nanoTime() - askedAt);
    }

    public long timeLeft() {
        return timeLeftThen == Lifetimes.FOREVER
                ? Lifetimes.FOREVER
                : Math.max(0, timeLeftThen - (System.nanoTime() - askedAt));
    }

    public boolean satisfies(ReadTerms terms) {
        return Snapshot.satisfies(
                terms.boundsAge() ? age() : 0, record.version(), terms.maxAge(), terms.leastVersion());
    }

    public Snapshot snapshot() {
        return new Snapshot(value, record.version(), age(), timeLeft());
    }
}
