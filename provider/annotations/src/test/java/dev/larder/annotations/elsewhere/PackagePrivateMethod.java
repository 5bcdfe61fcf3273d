package dev.larder.annotations.elsewhere;

import javax.cache.annotation.CacheResult;

/** A caching method that a subclass in another package cannot override. */
public class PackagePrivateMethod {
    @CacheResult
    int misused() {
        return 1;
    }
}
