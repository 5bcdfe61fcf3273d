package dev.larder.release;

import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.cache.Cache;
import javax.cache.spi.CachingProvider;

/** The only class of a user's bundle. It stores itself by value, and reports what the cache gives back. */
public final class BundleUser implements Supplier<List<String>>, Serializable {
    private static final long serialVersionUID = 1;

    private final ArrayList<String> basket = new ArrayList<>(List.of("tea"));

    @Override
    public List<String> get() {
        try (CachingProvider provider = new LarderCachingProvider()) {
            var configuration = new LarderConfiguration<String, BundleUser>().setStatisticsEnabled(true);
            Cache<String, BundleUser> users = provider.getCacheManager(null, BundleUser.class.getClassLoader())
                    .createCache("users", configuration);
            users.put("first", this);
            basket.add("added after the put");
            return users.get("first").basket;
        }
    }
}
