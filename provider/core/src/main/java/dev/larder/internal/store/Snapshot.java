package dev.larder.internal.store;

/**
 * An entry at one moment.
 *
 * @param value in stored form
 * @param age nanoseconds, never understated
 * @param timeLeft nanoseconds, or {@link Lifetimes#FOREVER}
 */
public record Snapshot(Object value, long version, long age, long timeLeft) {
    /** The bound of a read that accepts any age. */
    public static final long ANY_AGE = Long.MAX_VALUE;

    /** The bound of a read that accepts any version. */
    public static final long ANY_VERSION = Long.MIN_VALUE;

    public boolean satisfies(long maxAge, long leastVersion) {
        return satisfies(age, version, maxAge, leastVersion);
    }

    public static boolean satisfies(long age, long version, long maxAge, long leastVersion) {
        return age < maxAge && version >= leastVersion;
    }
}
