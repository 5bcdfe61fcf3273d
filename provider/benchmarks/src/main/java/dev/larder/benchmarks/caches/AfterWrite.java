package dev.larder.benchmarks.caches;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** Expiry after each write, as a policy that no provider can recognise as a standard one. */
public record AfterWrite(Supplier<Duration> lifetime) implements ExpiryPolicy {
    public static AfterWrite lasting(java.time.Duration time) {
        Duration fixed = new Duration(TimeUnit.MILLISECONDS, time.toMillis());
        return new AfterWrite(() -> fixed);
    }

    @Override
    public Duration getExpiryForCreation() {
        return lifetime.get();
    }

    @Override
    public @Nullable Duration getExpiryForAccess() {
        return null;
    }

    @Override
    public Duration getExpiryForUpdate() {
        return lifetime.get();
    }
}
