package dev.larder.benchmarks.frameworks;

import dev.larder.benchmarks.harness.Operation;

/** A framework on a cache that holds every {@link Customer}. */
interface Hits extends AutoCloseable {
    Operation throughFramework();

    /** The one call that such a hit makes to the cache, with the same keys and values. */
    Operation cacheAlone();

    /** Throws if any read was a miss, which voids the measurements. */
    @Override
    void close();

    static void requireNone(int misses) {
        if (misses != 0) {
            throw new IllegalStateException(misses + " reads that were timed as hits went to the source.");
        }
    }
}
