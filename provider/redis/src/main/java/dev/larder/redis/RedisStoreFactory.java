package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.RedisSettings;
import dev.larder.Ticker;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EncodingCopier;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreFactory;
import dev.larder.redis.connection.Server;
import dev.larder.redis.connection.Servers;
import dev.larder.redis.format.JsonValues;
import java.util.List;

/** Opens the store of a shared cache, once its settings are known to be ones that the server can honour. */
public final class RedisStoreFactory implements StoreFactory {
    @Override
    public String artifact() {
        return "larder-redis";
    }

    @Override
    public Store open(StoreContext context) {
        String cacheName = context.cacheName();
        LarderConfiguration<?, ?> configuration = context.configuration();
        checkSettings(cacheName, configuration);
        RedisSettings settings = configuration.getRedis().orElseThrow();
        Encoding encoding = encoding(cacheName, configuration, settings, context.loader());
        EncodingCopier copier = new EncodingCopier(encoding, context.heapCopier(), configuration.getValueType());
        Server server = Servers.acquire(settings);
        try {
            return new RedisStore(context, server, encoding, copier);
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
        if (!List.of(Ticker.system(), Ticker.coarse()).contains(configuration.getTicker())) {
            throw cannot(cacheName, "follow a ticker, because its time is the server's. Leave the ticker unset.");
        }
    }

    /** What JCache prescribes for a configuration that asks for an unsupported feature. */
    static UnsupportedOperationException cannot(String cacheName, String what) {
        return new UnsupportedOperationException(
                "Cache \"" + cacheName + "\" is shared on Redis, so it cannot " + what);
    }
}
