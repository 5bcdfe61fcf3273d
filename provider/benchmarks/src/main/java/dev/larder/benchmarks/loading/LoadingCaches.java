package dev.larder.benchmarks.loading;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.cache.CacheManager;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/**
 * The same loading cache, by reference and bounded by entries, from Larder and from Caffeine.
 *
 * @param expiry null for none, and so for the refresh
 */
record LoadingCaches(
        int maxEntries, @Nullable Duration expiry, @Nullable Duration refreshAfter) {
    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    LarderCache<Integer, Integer> larder(CacheManager manager, UnaryOperator<Integer> source) {
        LarderConfiguration<Integer, Integer> configuration = new LarderConfiguration<Integer, Integer>()
                .setStoreByValue(false)
                .setMaxEntries(maxEntries)
                .setExpiry(expiry == null ? Expiry.never() : Expiry.absolute(expiry))
                .setReadThrough(true)
                .setCacheLoaderFactory(() -> new Loader(source));
        if (refreshAfter != null) {
            configuration.setRefreshAfter(refreshAfter);
        }
        return manager.createCache("loading", configuration).unwrap(LarderCache.class);
    }

    Caffeine<Object, Object> caffeine() {
        Caffeine<Object, Object> builder = Caffeine.newBuilder().maximumSize(maxEntries);
        builder = expiry == null ? builder : builder.expireAfterWrite(expiry);
        return refreshAfter == null ? builder : builder.refreshAfterWrite(refreshAfter);
    }

    private record Loader(UnaryOperator<Integer> source) implements CacheLoader<Integer, Integer> {
        @Override
        public Integer load(Integer key) {
            return source.apply(key);
        }

        @Override
        public Map<Integer, Integer> loadAll(Iterable<? extends Integer> keys) {
            Map<Integer, Integer> values = new HashMap<>();
            keys.forEach(key -> values.put(key, load(key)));
            return values;
        }
    }
}
