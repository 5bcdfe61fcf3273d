package dev.larder.internal.jcache.commit;

import dev.larder.EntryTimeout;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.Log;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.cache.CacheException;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** An expiry policy as ttls in nanoseconds. Known policies are asked once, and any other on each occasion. */
public final class ExpiryRules implements Lifetimes {
    /** The timeout of a write that names none. */
    public static final long BY_POLICY = -2;

    private static final long TTL_IF_POLICY_FAILS = TimeUnit.MINUTES.toNanos(10);
    private static final Set<Class<?>> CONSTANT_POLICIES = Set.of(
            Expiry.class,
            EternalExpiryPolicy.class,
            CreatedExpiryPolicy.class,
            AccessedExpiryPolicy.class,
            ModifiedExpiryPolicy.class,
            TouchedExpiryPolicy.class);

    private final Checks<?, ?> checks;
    private final @Nullable ExpiryPolicy custom;
    private final @Nullable EntryTimeout<Object, Object> entryTimeout;
    private final long refreshAfter;
    private final long atMost;
    private final long creation;
    private final long update;
    private final long access;

    /** Whether a write need not know if it creates or updates. */
    private final boolean sameOnEveryWrite;

    private volatile boolean warned;

    @SuppressWarnings("unchecked") // It is asked only about this cache's keys and values.
    public ExpiryRules(Checks<?, ?> checks, ExpiryPolicy policy, LarderConfiguration<?, ?> configuration) {
        this.checks = checks;
        entryTimeout =
                (EntryTimeout<Object, Object>) configuration.getEntryTimeout().orElse(null);
        refreshAfter =
                configuration.getRefreshAfter().map(Arguments::saturatedNanos).orElse(FOREVER);
        atMost = policy instanceof Expiry own
                ? own.maxAge().map(Arguments::saturatedNanos).orElse(FOREVER)
                : FOREVER;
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

    /** The timeout of an item that is written with the given one, or {@link #BY_POLICY}. */
    public long timeoutOf(Object key, Object value, long given) {
        return given != BY_POLICY || entryTimeout == null ? given : ask(entryTimeout, key, value);
    }

    /** Nothing stands in for a failure here: a token that got the policy's time instead might outlive its own. */
    private long ask(EntryTimeout<Object, Object> timeouts, Object key, Object value) {
        java.time.Duration timeout;
        try {
            timeout = timeouts.of(key, value);
        } catch (RuntimeException failure) {
            throw new CacheException(
                    checks.about("stored nothing, because its EntryTimeout threw "
                            + failure.getClass().getName() + ". See the cause."),
                    failure);
        }
        return timeout == null ? BY_POLICY : timeout.isNegative() ? 0 : Arguments.saturatedNanos(timeout);
    }

    @Override
    public long atMost() {
        return atMost;
    }

    @Override
    public long refreshAfter() {
        return refreshAfter;
    }

    /** The ttl of a write that has no timeout. */
    long onWrite(Slots store, Slot slot) {
        if (sameOnEveryWrite) {
            return creation;
        }
        if (store.get(slot) == null) {
            return onCreation();
        }
        return custom == null ? update : ask(custom, false);
    }

    @Override
    public long onCreation() {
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
            long ttl = nanos(policy.getExpiryForCreation());
            return ttl == UNCHANGED ? FOREVER : ttl;
        } catch (RuntimeException failure) {
            warnOnce(failure);
            return TTL_IF_POLICY_FAILS;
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
                    checks.about("has an expiry policy that threw. Whenever it does, a new entry gets 10 minutes and"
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
