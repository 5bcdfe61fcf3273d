package dev.larder.redis.partition;

import dev.larder.redis.connection.Reply;
import dev.larder.redis.format.StoredRecord;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the age of records, also after a server's clock was set back.
 *
 * <p>Each reply that has the server's time shows how far that is from this JVM's steady clock. If the server's clock
 * falls back, records that were written earlier are older than their times say, by that amount. Their versions tell
 * which records those are.
 */
public final class ServerClocks {
    /**
     * A difference counts as drift, not as a setback, up to these microseconds plus a thousandth of the time that has
     * passed.
     */
    private static final long LEAST_SETBACK = 20_000;

    /** Stamps are further ahead of the clock than this only if it was set back, or another server's is ahead. */
    private static final long USUAL_LEAD = 1_000_000;

    /**
     * A partition's clock at one moment, in microseconds.
     *
     * @param setback how far it has been set back since the records up to {@code lastVersionBefore} were written
     */
    public record Reading(long now, long setback, long lastVersionBefore) {
        /** In nanoseconds. A record from the future counts as older than any bound. */
        public long ageOf(StoredRecord record) {
            long age = now - record.written();
            if (record.version() <= lastVersionBefore) {
                age = Math.max(age, now + setback - record.version());
            }
            return age < 0 ? Scripts.CENTURY : TimeUnit.MICROSECONDS.toNanos(age + 1);
        }
    }

    /** The server read its clock between the two times of this JVM. */
    private record Sample(Reading reading, long askedAt, long answeredAt) {}

    /** Guarded by this. */
    private final @Nullable Sample[] last = new Sample[Partitions.IN_A_CLUSTER];

    /**
     * Takes in the time and the last stamp, with which a reply that has just come begins.
     *
     * @param askedAtNanos the {@link System#nanoTime} before the request was sent
     */
    public Reading read(int partition, Reply reply, long askedAtNanos) {
        return read(partition, reply.number(0), reply.number(1), askedAtNanos / 1000, System.nanoTime() / 1000);
    }

    synchronized Reading read(int partition, long now, long stamp, long askedAt, long answeredAt) {
        Sample before = last[partition];
        Reading reading;
        if (before == null) {
            reading = stamp - now > USUAL_LEAD ? new Reading(now, stamp - now, stamp) : new Reading(now, 0, 0);
        } else {
            Reading earlier = before.reading();
            long leastPassed = askedAt - before.answeredAt();
            long mostPassed = answeredAt - before.askedAt();
            long shown = now - earlier.now();
            reading = leastPassed - shown > LEAST_SETBACK + mostPassed / 1000
                    ? new Reading(now, earlier.setback() + mostPassed - shown, stamp)
                    : new Reading(now, earlier.setback(), earlier.lastVersionBefore());
        }
        last[partition] = new Sample(reading, askedAt, answeredAt);
        return reading;
    }
}
