package dev.larder.internal.store;

/** An entry at one moment. Times are nanoseconds. */
public class Snapshot {
    /** The bound of a read that accepts any age. */
    public static final long ANY_AGE = Long.MAX_VALUE;

    /** The bound of a read that accepts any version. */
    public static final long ANY_VERSION = Long.MIN_VALUE;

    private final Object value;
    private final long version;
    protected long age;
    private final long timeLeft;

    public Snapshot(Object value, long version, long age, long timeLeft) {
        this.value = value;
        this.version = version;
        this.age = age;
        this.timeLeft = timeLeft;
    }

    /** The value in stored form. */
    public final Object value() {
        return value;
    }

    public final long version() {
        return version;
    }

    /** Never understated. A {@link Walk} may put off reading the clock until this is asked, since few iterations ask. */
    public long age() {
        return age;
    }

    /** The time to the deadline, or {@link Lifetimes#FOREVER}. */
    public final long timeLeft() {
        return timeLeft;
    }

    public final boolean satisfies(long maxAge, long leastVersion) {
        return satisfies(age(), version, maxAge, leastVersion);
    }

    public static boolean satisfies(long age, long version, long maxAge, long leastVersion) {
        return age < maxAge && version >= leastVersion;
    }
}
