package dev.larder.internal.config;

import dev.larder.Expiry;
import java.io.Serializable;
import java.time.Duration;
import java.util.Objects;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Expiry as a peer's file gives it: the time that an entry has left after each kind of use. Null leaves the deadline as
 * it is, zero ends the entry at once, and {@link Values#FOREVER} lifts the deadline.
 */
record PeerExpiry(
        Duration creation,
        @Nullable Duration update,
        @Nullable Duration access) implements ExpiryPolicy, Serializable {
    static final PeerExpiry NEVER = afterUse(Values.FOREVER);

    static PeerExpiry afterWrite(Duration time) {
        return time.equals(Values.FOREVER) ? NEVER : new PeerExpiry(time, time, null);
    }

    static PeerExpiry afterUse(Duration time) {
        return new PeerExpiry(time, time, time);
    }

    /**
     * One policy that keeps no entry longer than either would. An entry has a single deadline, so where one policy
     * leaves that alone the other cannot move it, and its time has to count from the step before.
     */
    PeerExpiry and(PeerExpiry other) {
        Duration eitherAccess = shorter(access, other.access, Values.FOREVER);
        Duration eitherUpdate = shorter(update, other.update, Values.FOREVER);
        boolean readsCount = access != null && other.access != null;
        boolean updatesCount = update != null && other.update != null;
        Duration cap = shorter(readsCount ? null : eitherAccess, updatesCount ? null : eitherUpdate, Values.FOREVER);
        return new PeerExpiry(
                shorter(creation, other.creation, cap),
                updatesCount ? shorter(eitherUpdate, null, cap) : null,
                readsCount ? shorter(eitherAccess, null, cap) : null);
    }

    private static Duration shorter(@Nullable Duration first, @Nullable Duration second, Duration cap) {
        Duration least = first != null && first.compareTo(cap) < 0 ? first : cap;
        return second != null && second.compareTo(least) < 0 ? second : least;
    }

    /** States this as one of Larder's three policies if it is one, since those are the fastest. */
    void storeIn(Layer settings, Setting.@Nullable Rivalry rivalry, Node source) {
        settings.clear(Setting.EXPIRY, source);
        settings.set(Setting.EXPIRY_RIVALRY, rivalry, source);
        if (isNever()) {
            settings.set(Setting.EXPIRY_KIND, Expiry.Kind.NEVER, source);
        } else if (!creation.isZero() && creation.equals(update) && (access == null || creation.equals(access))) {
            settings.set(Setting.EXPIRY_KIND, access == null ? Expiry.Kind.ABSOLUTE : Expiry.Kind.SLIDING, source);
            settings.set(Setting.EXPIRY_TIME, creation, source);
        } else {
            settings.set(Setting.EXPIRY_POLICY, FactoryBuilder.factoryOf(this), source);
        }
    }

    boolean isNever() {
        return shorter(update, access, creation).equals(Values.FOREVER);
    }

    @Override
    public javax.cache.expiry.Duration getExpiryForCreation() {
        return Objects.requireNonNull(standard(creation));
    }

    @Override
    public javax.cache.expiry.@Nullable Duration getExpiryForUpdate() {
        return standard(update);
    }

    @Override
    public javax.cache.expiry.@Nullable Duration getExpiryForAccess() {
        return standard(access);
    }

    private static javax.cache.expiry.@Nullable Duration standard(@Nullable Duration time) {
        if (time == null) {
            return null;
        }
        return time.isZero()
                ? javax.cache.expiry.Duration.ZERO
                : Expiry.absolute(time).getExpiryForCreation();
    }
}
