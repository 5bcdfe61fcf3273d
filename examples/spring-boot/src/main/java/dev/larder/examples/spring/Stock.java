package dev.larder.examples.spring;

import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.springframework.stereotype.Service;

/** JCache's annotations, which Spring runs with interceptors of its own. */
@Service
public class Stock {
    private final Warehouse warehouse;

    Stock(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    @CacheResult(cacheName = "stock")
    public int copies(int id, String town) {
        return warehouse.copies(id, town);
    }

    @CachePut(cacheName = "stock")
    public void counted(@CacheKey int id, @CacheKey String town, @CacheValue int copies) {}

    @CacheRemove(cacheName = "stock")
    public void sold(int id, String town) {}

    @CacheRemoveAll(cacheName = "stock")
    public void restocked() {}

    /** With no name given, the cache is named after the method's signature, and is created at the first call. */
    @CacheResult
    public boolean isAvailable(int id, String town) {
        return warehouse.copies(id, town) > 0;
    }
}
