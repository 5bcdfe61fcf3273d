package dev.larder.internal.config.format;

import dev.larder.Expiry;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import java.io.Serializable;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Expiry as a peer's file gives it: the time that an entry has left after each kind of use. Null leaves the deadline as
 * it is, zero ends the entry at once, and {@link Scalars#FOREVER} lifts the deadline.
 */
record PeerExpiry(
        Duration creation,
        @Nullable Duration update,
        @Nullable Duration access) implements ExpiryPolicy, Serializable {
    static final PeerExpiry NEVER = afterUse(Scalars.FOREVER);

    static PeerExpiry afterWrite(Duration time) {
        return time.equals(Scalars.FOREVER) ? NEVER : new PeerExpiry(time, time, null);
    }

    static PeerExpiry afterUse(Duration time) {
        return new PeerExpiry(time, time, time);
    }

    /**
     * One policy that keeps no entry longer than either would. An entry has a single deadline, so where one policy
     * leaves that alone the other cannot move it, and its time has to count from the step before.
     */
    PeerExpiry and(PeerExpiry other) {
        Duration eitherAccess = shorter(access, other.access, Scalars.FOREVER);
        Duration eitherUpdate = shorter(update, other.update, Scalars.FOREVER);
        boolean readsCount = access != null && other.access != null;
        boolean updatesCount = update != null && other.update != null;
        Duration cap = shorter(readsCount ? null : eitherAccess, updatesCount ? null : eitherUpdate, Scalars.FOREVER);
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
    void storeIn(Layer settings, Setting.@Nullable Precedence precedence, ConfigNode source) {
        settings.clear(Setting.EXPIRY, source);
        settings.set(Setting.EXPIRY_PRECEDENCE, precedence, source);
        if (isNever()) {
            settings.set(Setting.EXPIRY_KIND, Expiry.Kind.NEVER, source);
        } else if (!creation.isZero() && (isAbsolute() || isSliding())) {
            settings.set(Setting.EXPIRY_KIND, access == null ? Expiry.Kind.ABSOLUTE : Expiry.Kind.SLIDING, source);
            settings.set(Setting.EXPIRY_TIME, creation, source);
        } else {
            settings.set(Setting.EXPIRY_POLICY, FactoryBuilder.factoryOf(this), source);
        }
    }

    /** States a pair of deadlines as one, with an age that it cannot slide past. */
    static void storeBoth(PeerExpiry afterWrite, PeerExpiry afterUse, Layer settings, Supplier<ConfigNode> source) {
        boolean slides = afterUse.creation.compareTo(afterWrite.creation) < 0;
        PeerExpiry first = slides ? afterUse : afterWrite;
        if (!first.isNever()) {
            first.storeIn(settings, Setting.Precedence.BOTH_APPLY, source.get());
        }
        if (slides && !afterWrite.isNever() && !afterUse.creation.isZero()) {
            settings.set(Setting.EXPIRY_MAX_AGE, afterWrite.creation, source.get());
        }
    }

    /** Whether only writes restart the clock, and all by the same time. */
    boolean isAbsolute() {
        return creation.equals(update) && access == null;
    }

    /** Whether every use restarts the clock by the same time. */
    boolean isSliding() {
        return creation.equals(update) && creation.equals(access);
    }

    boolean isNever() {
        return shorter(update, access, creation).equals(Scalars.FOREVER);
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
