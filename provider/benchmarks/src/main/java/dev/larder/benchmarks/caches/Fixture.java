package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Resources;
import javax.cache.Cache;

/** A filled cache, and the requests to make of it. */
public record Fixture(
        Provider provider,
        CacheSpec<Object, Object> spec,
        Cache<Object, Object> cache,
        Inputs inputs,
        Resources resources) {}
