/** Larder, a JCache provider. */
module dev.larder {
    requires transitive cache.api;
    requires java.management;
    requires java.xml;
    requires jdk.unsupported;
    requires typesafe.config;
    requires static org.jspecify;

    exports dev.larder;
    exports dev.larder.internal.concurrent to
            dev.larder.disk,
            dev.larder.redis;
    exports dev.larder.internal.config to
            dev.larder.spring;
    exports dev.larder.internal.encoding to
            dev.larder.disk,
            dev.larder.redis;
    exports dev.larder.internal.engine to
            dev.larder.disk;
    exports dev.larder.internal.footprint to
            dev.larder.disk;
    exports dev.larder.internal.support to
            dev.larder.disk,
            dev.larder.redis,
            dev.larder.spring;
    exports dev.larder.internal.store to
            dev.larder.disk,
            dev.larder.redis;

    provides javax.cache.spi.CachingProvider with
            dev.larder.LarderCachingProvider;

    uses dev.larder.internal.store.StoreFactory;
}
