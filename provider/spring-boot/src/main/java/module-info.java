/** A Spring cache manager on Larder, and its auto-configuration for Spring Boot. */
module dev.larder.spring {
    requires transitive dev.larder;
    requires transitive spring.context;
    requires transitive spring.context.support;
    requires spring.aop;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.core;
    requires static dev.larder.micrometer;
    requires static jakarta.persistence;
    requires static org.jspecify;
    requires static org.reactivestreams;
    requires static reactor.core;
    requires static spring.orm;
    requires static spring.tx;

    exports dev.larder.spring;

    opens dev.larder.spring;
    opens dev.larder.spring.internal.boot;
    opens dev.larder.spring.internal.cache;
}
