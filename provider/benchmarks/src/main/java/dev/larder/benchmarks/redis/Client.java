package dev.larder.benchmarks.redis;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Resources;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.jcache.JCachingProvider;
import org.redisson.jcache.configuration.RedissonConfiguration;

/** One contender's calls. Each keeps its own defaults, but for timeouts that a loaded machine cannot reach. */
record Client(
        Function<String, @Nullable String> get,
        BiConsumer<String, String> put,
        Function<Set<String>, Object> getAll,
        Consumer<Map<String, String>> putAll,
        Consumer<Set<String>> removeAll,
        Supplier<Iterator<?>> entries,
        @Nullable Cache<String, String> cache) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int KEYS_PER_SCAN = 1000;
    private static final String CACHE = "benchmark";

    static Client larder(String uri, Resources resources) {
        return larder(RedisSettings.of(uri), resources);
    }

    static Client larderWithLocalCache(String uri, Resources resources) {
        return larder(RedisSettings.of(uri).withLocalCache(LocalCacheSettings.defaults()), resources);
    }

    private static Client larder(RedisSettings settings, Resources resources) {
        LarderConfiguration<String, String> configuration = new LarderConfiguration<String, String>()
                .setTypes(String.class, String.class)
                .setExpiry(Expiry.never())
                .setRedis(settings.withTimeout(TIMEOUT));
        return of(resources.closeLater(Provider.LARDER.newManager()).createCache(CACHE, configuration));
    }

    static Client redisson(String uri, Resources resources) {
        Config config = new Config();
        config.useSingleServer().setAddress(uri).setTimeout((int) TIMEOUT.toMillis());
        RedissonClient client = Redisson.create(config);
        resources.<AutoCloseable>closeLater(client::shutdown);
        MutableConfiguration<String, String> standard =
                new MutableConfiguration<String, String>().setTypes(String.class, String.class);
        return of(resources
                .closeLater(new JCachingProvider().getCacheManager())
                .createCache(CACHE, RedissonConfiguration.fromInstance(client, standard)));
    }

    /** {@code GET}, {@code SET}, {@code MGET}, {@code MSET}, {@code DEL} and {@code SCAN} on one connection, with no rules of a cache. */
    static Client lettuce(String uri, Resources resources) {
        RedisCommands<String, String> commands =
                resources.closeLater(RedisClient.create(uri)).connect().sync();
        return new Client(
                commands::get,
                commands::set,
                keys -> commands.mget(keys.toArray(String[]::new)),
                commands::mset,
                keys -> commands.del(keys.toArray(String[]::new)),
                () -> entries(commands),
                null);
    }

    private static Iterator<?> entries(RedisCommands<String, String> commands) {
        ScanArgs ownKeys = ScanArgs.Builder.matches("key*").limit(KEYS_PER_SCAN);
        return Stream.iterate(
                        Optional.of(commands.scan(ownKeys)),
                        Optional::isPresent,
                        last -> last.filter(step -> !step.isFinished()).map(step -> commands.scan(step, ownKeys)))
                .map(Optional::orElseThrow)
                .filter(step -> !step.getKeys().isEmpty())
                .flatMap(step -> commands.mget(step.getKeys().toArray(String[]::new)).stream())
                .iterator();
    }

    private static Client of(Cache<String, String> cache) {
        return new Client(
                cache::get, cache::put, cache::getAll, cache::putAll, cache::removeAll, cache::iterator, cache);
    }
}
