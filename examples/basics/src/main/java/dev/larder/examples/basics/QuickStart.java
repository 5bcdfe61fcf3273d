package dev.larder.examples.basics;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** The shortest useful program: a bounded cache whose entries expire. */
public final class QuickStart {
    private QuickStart() {}

    public static void main(String[] args) {
        // snippet: quickstart
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            var configuration = new LarderConfiguration<String, String>()
                    .setMaxEntries(10_000)
                    .setExpiry(Expiry.sliding(Duration.ofMinutes(5)));
            Cache<String, String> capitals = manager.createCache("capitals", configuration);

            capitals.put("Norway", "Oslo");
            System.out.println(capitals.get("Norway")); // Oslo
        }
        // end snippet
    }
}
