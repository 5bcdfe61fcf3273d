package dev.larder.benchmarks.frameworks;

import javax.cache.Cache;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/** The least that a program does to get a hit. It uses no other class of the benchmarks. */
public final class FirstGet {
    static final String VALUE = "hit";

    private FirstGet() {}

    public static void main(String[] args) {
        Cache<String, String> cache =
                Caching.getCachingProvider().getCacheManager().createCache("first", new MutableConfiguration<>());
        cache.put("key", VALUE);
        System.out.println(cache.get("key"));
    }
}
