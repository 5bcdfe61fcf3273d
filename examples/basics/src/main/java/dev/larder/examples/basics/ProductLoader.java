package dev.larder.examples.basics;

import java.util.HashMap;
import java.util.Map;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Fetches what the cache lacks from the database. */
record ProductLoader(Shop shop) implements CacheLoader<Integer, Product> {
    @Override
    public @Nullable Product load(Integer id) {
        return shop.find(id);
    }

    @Override
    public Map<Integer, Product> loadAll(Iterable<? extends Integer> ids) {
        Map<Integer, Product> found = new HashMap<>();
        for (Integer id : ids) {
            Product product = load(id);
            if (product != null) {
                found.put(id, product);
            }
        }
        return found;
    }
}
