package dev.larder.internal.config.format;

import dev.larder.internal.config.source.ConfigNode;
import javax.cache.CacheException;

/** What another provider's file may ask for that Larder cannot leave out without changing the application's results. */
enum Unsupported {
    CLUSTERING("shares caches through Terracotta, which Larder does not. Remove it, and share them on Redis with"
            + " larder-redis and redis.uri in larder.conf."),
    TRANSACTIONS("makes caches part of transactions, which Larder does not. Remove it, and write to the cache after"
            + " the commit."),
    LISTENER(ownInterface("a javax.cache.event.CacheEntryListener", "listeners")),
    EVICTION_LISTENER(ownInterface("a dev.larder.RemovalListener, which hears of evictions", "removal-listener")),
    LOADER_OR_WRITER(ownInterface("a javax.cache.integration.CacheLoader or CacheWriter", "loader or writer")),
    EXPIRY_POLICY(ownInterface("a javax.cache.expiry.ExpiryPolicy", "expiry.class")),
    WEIGHER(ownInterface("a dev.larder.Weigher", "weigher and max-bytes")),
    TICKER(ownInterface("a dev.larder.Ticker", "ticker")),
    FAILURE_POLICY("changes what callers see when a loader fails, which Larder does not. Remove it, and handle the"
            + " failure in the loader, or use refresh-after to go on serving the old value.");

    private final String reason;

    Unsupported(String reason) {
        this.reason = reason;
    }

    private static String ownInterface(String replacement, String key) {
        return "needs a class written for the other provider's own interface, which Larder cannot call. Rewrite it as "
                + replacement + ", remove this setting, and use " + key + " in larder.conf or in the code.";
    }

    CacheException of(ConfigNode node) {
        return node.error(reason);
    }

    /** Throws if the node has one of these children. */
    void check(ConfigNode parent, String... names) {
        for (String name : names) {
            ConfigNode child = parent.child(name);
            if (child != null) {
                throw of(child);
            }
        }
    }
}
