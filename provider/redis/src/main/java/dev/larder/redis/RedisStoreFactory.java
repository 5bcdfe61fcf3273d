package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.copy.ValueCopier;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EncodingCopier;
import dev.larder.internal.jcache.SharedStoreFactory;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.support.Log;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Server;
import dev.larder.redis.connection.Servers;
import dev.larder.redis.format.JsonValues;
import io.lettuce.core.protocol.CommandType;
import java.util.List;

/** Opens the store of a shared cache, once its settings are known to be ones that the server can honour. */
public final class RedisStoreFactory implements SharedStoreFactory {
    @Override
    public Store open(
            String cacheName,
            LarderConfiguration<?, ?> configuration,
            ClassLoader loader,
            Lifetimes lifetimes,
            StoreObserver observer) {
        checkSettings(cacheName, configuration);
        RedisSettings settings = configuration.getRedis().orElseThrow();
        Encoding encoding = encoding(cacheName, configuration, settings, loader);
        EncodingCopier copier = new EncodingCopier(encoding, new ValueCopier(loader), configuration.getValueType());
        LocalCacheSettings local = settings.localCache();
        Server server = Servers.acquire(settings);
        try {
            Partitions partitions =
                    new Partitions(server, settings.keyPrefix(), cacheName, configuration.isEvictionEnabled());
            partitions.tracksReads = local != null && local.notifications();
            checkEvictionPolicy(cacheName, partitions, configuration.isEvictionEnabled());
            return new RedisStore(cacheName, partitions, encoding, copier, configuration, loader, lifetimes, observer);
        } catch (RuntimeException e) {
            Servers.release(server);
            throw e;
        }
    }

    private static Encoding encoding(
            String cacheName, LarderConfiguration<?, ?> configuration, RedisSettings settings, ClassLoader loader) {
        AllowedClasses allowed = new AllowedClasses(
                List.of(configuration.getKeyType(), configuration.getValueType()), settings.allowedPackages());
        if (!settings.jsonValues()) {
            return new Encoding(
                    allowed,
                    loader,
                    settings.codec() == null ? null : settings.codec().create());
        }
        if (settings.codec() != null) {
            throw cannot(cacheName, "have both a codec and JSON values. Leave redis.codec or redis.values unset.");
        }
        try {
            return Encoding.withJsonValues(allowed, loader, JsonValues.of(allowed, loader));
        } catch (LinkageError e) {
            throw StoreException.failure(
                    "stores JSON, which needs Jackson 3. Add tools.jackson.core:jackson-databind to the application.",
                    e);
        }
    }

    private static void checkSettings(String cacheName, LarderConfiguration<?, ?> configuration) {
        if (!configuration.isStoreByValue()) {
            throw cannot(cacheName, "store by reference. Leave store-by-value on.");
        }
        if (configuration.getMaxEntries().isPresent()
                || configuration.getMaxBytes().isPresent()
                || configuration.getWeigher().isPresent()) {
            throw cannot(
                    cacheName,
                    "have max-entries, max-bytes or a weigher of its own. Set the server's maxmemory, and"
                            + " local-cache.max-entries for the copies in this JVM.");
        }
        if (new Clock(configuration.getTicker()).isCustom()) {
            throw cannot(cacheName, "follow a ticker, because its time is the server's. Leave the ticker unset.");
        }
    }

    private static void checkEvictionPolicy(String cacheName, Partitions partitions, boolean evictable) {
        for (int partition : partitions.onePerNode()) {
            // A server may keep INFO from its users; its policy is then the operator's to check.
            Reply info = partitions
                    .send(partition, Request.of(CommandType.INFO, "memory"))
                    .await();
            List<String> lines =
                    info.isError() ? List.of() : info.text(0).lines().toList();
            if (lines.contains("maxmemory:0")
                    || lines.stream().noneMatch(line -> line.startsWith("maxmemory_policy:allkeys"))) {
                continue;
            }
            if (!evictable) {
                throw cannot(
                        cacheName,
                        "turn eviction off while the server may evict any key. Set its maxmemory-policy to"
                                + " volatile-lru or noeviction.");
            }
            Log.warn("Cache \"" + cacheName + "\" is on a Redis that may evict any key, a locked one too. Set its"
                    + " maxmemory-policy to volatile-lru.");
            return;
        }
    }

    /** What JCache prescribes for a configuration that asks for an unsupported feature. */
    private static UnsupportedOperationException cannot(String cacheName, String what) {
        return new UnsupportedOperationException(
                "Cache \"" + cacheName + "\" is shared on Redis, so it cannot " + what);
    }
}
