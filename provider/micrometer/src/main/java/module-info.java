/** Publishes the metrics of Larder's caches through Micrometer. */
module dev.larder.micrometer {
    requires transitive dev.larder;
    requires transitive micrometer.core;
    requires static org.jspecify;

    exports dev.larder.micrometer;
}
