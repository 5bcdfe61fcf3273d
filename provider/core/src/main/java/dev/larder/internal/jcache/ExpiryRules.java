package dev.larder.internal.jcache;

import dev.larder.Expiry;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.Log;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** An expiry policy as lives in nanoseconds. Known policies are asked once, and any other on each occasion. */
final class ExpiryRules implements Lifetimes {
    private static final long LIFE_IF_POLICY_FAILS = TimeUnit.MINUTES.toNanos(10);
    private static final Set<Class<?>> CONSTANT_POLICIES = Set.of(
            Expiry.class,
            EternalExpiryPolicy.class,
            CreatedExpiryPolicy.class,
            AccessedExpiryPolicy.class,
            ModifiedExpiryPolicy.class,
            TouchedExpiryPolicy.class);

    private final Guard<?, ?> guard;
    private final @Nullable ExpiryPolicy custom;
    private final long creation;
    private final long update;
    private final long access;

    /** Whether a write need not know if it creates or updates. */
    private final boolean sameOnEveryWrite;

    private volatile boolean warned;

    ExpiryRules(Guard<?, ?> guard, ExpiryPolicy policy) {
        this.guard = guard;
        custom = CONSTANT_POLICIES.contains(policy.getClass()) ? null : policy;
        if (policy instanceof Expiry own) {
            // Finer than the milliseconds that the standard methods can tell.
            creation = own.kind() == Expiry.Kind.NEVER ? FOREVER : Arguments.saturatedNanos(own.time());
            update = creation;
            access = own.kind() == Expiry.Kind.SLIDING ? creation : UNCHANGED;
        } else if (custom == null) {
            creation = forCreation(policy);
            update = nanos(policy.getExpiryForUpdate());
            access = nanos(policy.getExpiryForAccess());
        } else {
            creation = update = access = UNCHANGED;
        }
        sameOnEveryWrite = custom == null && (update == creation || (creation == FOREVER && update == UNCHANGED));
    }

    /** The life of a plain write, which also takes an entry with a timeout of its own back to the policy. */
    long onWrite(Slot slot) {
        if (sameOnEveryWrite) {
            return creation;
        }
        if (slot.value() != null) {
            long life = custom == null ? update : ask(custom, false);
            if (life != UNCHANGED || !slot.needsNewLife()) {
                return life;
            }
        }
        return custom == null ? creation : forCreation(custom);
    }

    @Override
    public long onAccess() {
        return custom == null ? access : ask(custom, true);
    }

    @Override
    public boolean isFixed() {
        return custom == null;
    }

    private long forCreation(ExpiryPolicy policy) {
        try {
            long life = nanos(policy.getExpiryForCreation());
            return life == UNCHANGED ? FOREVER : life;
        } catch (RuntimeException failure) {
            warnOnce(failure);
            return LIFE_IF_POLICY_FAILS;
        }
    }

    private long ask(ExpiryPolicy policy, boolean forAccess) {
        try {
            return nanos(forAccess ? policy.getExpiryForAccess() : policy.getExpiryForUpdate());
        } catch (RuntimeException failure) {
            warnOnce(failure);
            return UNCHANGED;
        }
    }

    private void warnOnce(RuntimeException failure) {
        if (!warned) {
            warned = true;
            Log.warn(
                    guard.about("has an expiry policy that threw. Whenever it does, a new entry gets 10 minutes and"
                            + " any other keeps its deadline. Fix the policy."),
                    failure);
        }
    }

    private static long nanos(javax.cache.expiry.@Nullable Duration duration) {
        if (duration == null) {
            return UNCHANGED;
        }
        return duration.isEternal() ? FOREVER : duration.getTimeUnit().toNanos(duration.getDurationAmount());
    }
}
