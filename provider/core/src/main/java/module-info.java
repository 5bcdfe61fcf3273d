/** Larder, a JCache provider. */
module dev.larder {
    requires transitive cache.api;
    requires java.management;
    requires jdk.unsupported;
    requires typesafe.config;
    requires static transitive org.jspecify;

    exports dev.larder;
    exports dev.larder.internal.jcache to
            dev.larder.redis;
    exports dev.larder.internal.store to
            dev.larder.redis;

    uses dev.larder.internal.jcache.SharedStoreFactory;
}
