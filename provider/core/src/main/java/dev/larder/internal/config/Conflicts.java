package dev.larder.internal.config;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.internal.config.model.DiskModule;
import java.time.Duration;
import javax.cache.CacheException;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** Refuses a finished configuration whose settings cannot hold together, wherever each of them came from. */
final class Conflicts {
    private Conflicts() {}

    static void check(String name, LarderConfiguration<?, ?> cache, ClassLoader loader) {
        boolean onRedis = cache.getRedis().isPresent();
        if (onRedis && cache.getRemovalListener().isPresent()) {
            throw refusal(
                    name,
                    "is on Redis, so it cannot have a removal listener: the server drops entries without telling"
                            + " this JVM. Use a CacheEntryListener, or keep the cache in the JVM.");
        }
        if (cache.getDisk().isPresent()) {
            if (onRedis) {
                throw refusal(name, "has both Redis and disk settings. Keep one of them.");
            }
            if (!cache.isStoreByValue()) {
                throw refusal(name, "is on disk, so it cannot store by reference. Leave store-by-value on.");
            }
            if (!DiskModule.isPresent(loader)) {
                throw refusal(
                        name,
                        "has disk settings, but larder-disk is missing. Add the dependency " + DiskModule.ARTIFACT
                                + ".");
            }
        }
        String late = lateRefresh(cache, cache.getRefreshAfter().orElse(null));
        if (late != null) {
            throw refusal(name, "has a refresh-after that " + late);
        }
    }

    /** Why no entry of the cache would live to be refreshed at this age, or null if entries do. */
    static @Nullable String lateRefresh(LarderConfiguration<?, ?> cache, @Nullable Duration refreshAfter) {
        Duration maxAge = refreshAfter == null ? null : maxAge(cache);
        if (refreshAfter == null || maxAge == null || refreshAfter.compareTo(maxAge) < 0) {
            return null;
        }
        return "is " + refreshAfter + ", but entries expire after " + maxAge
                + (cache.isExpirySet() ? "" : " by default")
                + ", so none would be refreshed. Shorten refresh-after, or lengthen the expiry.";
    }

    /** The age at which the policy ends every entry. Only a factory that runs no code of the application is asked. */
    private static @Nullable Duration maxAge(LarderConfiguration<?, ?> cache) {
        Factory<ExpiryPolicy> factory = cache.getExpiryPolicyFactory();
        ExpiryPolicy policy = factory.getClass() == FactoryBuilder.SingletonFactory.class ? factory.create() : null;
        if (policy instanceof Expiry expiry) {
            return expiry.kind() == Expiry.Kind.ABSOLUTE
                    ? expiry.time()
                    : expiry.maxAge().orElse(null);
        }
        if (policy instanceof CreatedExpiryPolicy || policy instanceof ModifiedExpiryPolicy) {
            javax.cache.expiry.Duration time = policy.getExpiryForCreation();
            return time == null || time.isEternal()
                    ? null
                    : Duration.ofMillis(time.getTimeUnit().toMillis(time.getDurationAmount()));
        }
        return null;
    }

    private static CacheException refusal(String name, String reason) {
        return new CacheException("Cache \"" + name + "\" " + reason);
    }
}
