/** Shares Larder's caches between JVMs on Redis. It has no API of its own: see {@code dev.larder.RedisSettings}. */
module dev.larder.redis {
    requires dev.larder;
    requires io.netty.common;
    requires io.netty.handler;
    requires io.netty.resolver;
    requires io.netty.transport;
    requires lettuce.core;
    // Lettuce is an automatic module, so it cannot ask for the named modules that it needs.
    requires io.netty.resolver.dns;
    requires java.logging;
    requires static org.jspecify;
    requires static tools.jackson.databind;

    provides dev.larder.internal.store.StoreFactory with
            dev.larder.redis.RedisStoreFactory;
}
