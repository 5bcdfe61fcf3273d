/** The {@code javax.cache.annotation} annotations on Guice and Jakarta CDI, for any JCache provider. */
module dev.larder.annotations {
    requires transitive cache.api;
    requires static aopalliance;
    requires static com.google.guice;
    requires static dev.larder;
    requires static jakarta.cdi;
    requires static org.jspecify;

    // The CDI extension is named in META-INF/services alone: a provides clause would make Guice users supply CDI.
    exports dev.larder.annotations.cdi;
    exports dev.larder.annotations.guice;

    // Providers copy and encode the generated keys, and a CDI container instantiates the beans.
    opens dev.larder.annotations.internal;
    opens dev.larder.annotations.internal.cdi;

    // cache.api is an automatic module, so without this nothing would resolve the provider on the module path.
    uses javax.cache.spi.CachingProvider;
}
