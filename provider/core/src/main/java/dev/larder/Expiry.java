package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * How long a cache keeps its entries: for ever, for a time after each write, or for a time after each use. Each is also
 * a standard {@link ExpiryPolicy}.
 *
 * <pre>{@code
 * configuration.setExpiry(Expiry.sliding(Duration.ofMinutes(20)).atMost(Duration.ofHours(8)));
 * }</pre>
 */
public final class Expiry implements ExpiryPolicy, Serializable {
    private static final long serialVersionUID = 1L;

    /** What restarts an entry's clock. */
    public enum Kind {
        /** Nothing: entries stay until they are evicted or removed. */
        NEVER,
        /** Every write. */
        ABSOLUTE,
        /** Every write and every read. */
        SLIDING
    }

    private static final Expiry NEVER = new Expiry(Kind.NEVER, Duration.ZERO, null);

    /** What restarts the clock. */
    private final Kind kind;

    /** The lifetime; zero for never. */
    private final Duration time;

    /** The age that reads cannot slide an entry past, or null. Only a sliding policy has one. */
    private final @Nullable Duration maxAge;

    private Expiry(Kind kind, Duration time, @Nullable Duration maxAge) {
        this.kind = kind;
        this.time = time;
        this.maxAge = maxAge;
    }

    /** {@return the policy under which entries stay until they are evicted or removed} */
    public static Expiry never() {
        return NEVER;
    }

    /**
     * {@return the policy under which an entry expires a fixed time after its last write}
     *
     * @param time the lifetime, above zero
     */
    public static Expiry absolute(Duration time) {
        return new Expiry(Kind.ABSOLUTE, Arguments.positive(time, "time"), null);
    }

    /**
     * {@return the policy under which an entry expires a fixed time after its last write or read}
     *
     * @param time the lifetime, above zero
     */
    public static Expiry sliding(Duration time) {
        return new Expiry(Kind.SLIDING, Arguments.positive(time, "time"), null);
    }

    /**
     * Ends an entry at a fixed age, however often it is read. This is meant for a sliding policy. Called on any other,
     * it gives an absolute policy whose time is {@code age}, or the present time if that is shorter.
     *
     * @param age the time since the entry's last write, above zero
     * @return a policy like this one, with that limit
     */
    public Expiry atMost(Duration age) {
        Arguments.positive(age, "age");
        return switch (kind) {
            case NEVER -> absolute(age);
            case ABSOLUTE -> absolute(shorter(time, age));
            case SLIDING -> new Expiry(kind, time, shorter(age, maxAge));
        };
    }

    private static Duration shorter(Duration first, @Nullable Duration second) {
        return second != null && second.compareTo(first) < 0 ? second : first;
    }

    /** {@return the limit that {@link #atMost} set, if this policy is sliding and has one} */
    public Optional<Duration> maxAge() {
        return Optional.ofNullable(maxAge);
    }

    /** {@return what restarts an entry's clock} */
    public Kind kind() {
        return kind;
    }

    /** {@return the lifetime, or zero for {@link #never}} */
    public Duration time() {
        return time;
    }

    @Override
    public javax.cache.expiry.Duration getExpiryForCreation() {
        long nanos = Arguments.saturatedNanos(shorter(time, maxAge));
        if (kind == Kind.NEVER || nanos == Long.MAX_VALUE) {
            return javax.cache.expiry.Duration.ETERNAL;
        }
        // JCache counts in milliseconds, and zero would mean "expired", so round up.
        return new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, (nanos - 1) / 1_000_000 + 1);
    }

    @Override
    public javax.cache.expiry.@Nullable Duration getExpiryForAccess() {
        return kind == Kind.SLIDING ? getExpiryForCreation() : null;
    }

    @Override
    public javax.cache.expiry.@Nullable Duration getExpiryForUpdate() {
        return kind == Kind.NEVER ? null : getExpiryForCreation();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expiry that
                && kind == that.kind
                && time.equals(that.time)
                && Objects.equals(maxAge, that.maxAge);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, time, maxAge);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case NEVER -> "never";
            case ABSOLUTE -> "absolute " + time;
            case SLIDING -> "sliding " + time + (maxAge == null ? "" : ", at most " + maxAge);
        };
    }
}
