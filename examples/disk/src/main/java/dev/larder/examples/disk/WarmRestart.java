package dev.larder.examples.disk;

import dev.larder.DiskSettings;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Serves thumbnails, and then dies without closing anything. Run it twice: the second run renders nothing. */
public final class WarmRestart {
    private static final int PRODUCTS = 1000;

    private int rendered;

    private WarmRestart() {}

    public static void main(String[] arguments) {
        CacheManager manager = Caching.getCachingProvider().getCacheManager();
        System.out.println(new WarmRestart().serve(manager, Path.of(arguments[0])));
        Runtime.getRuntime().halt(0);
    }

    private String serve(CacheManager manager, Path directory) {
        // snippet: disk
        var configuration = new LarderConfiguration<Integer, byte[]>()
                .setExpiry(Expiry.absolute(Duration.ofDays(1)))
                .setMaxBytes(4 << 20)
                .setDisk(DiskSettings.of(directory, 1 << 30));
        var thumbnails = (LarderCache<Integer, byte[]>) manager.createCache("thumbnails", configuration);
        // end snippet

        long bytes = 0;
        for (int product = 0; product < PRODUCTS; product++) {
            bytes += thumbnails.get(product, this::render).length;
        }
        return "Served " + PRODUCTS + " thumbnails (" + bytes / 1_000_000 + " MB), and rendered " + rendered + ".";
    }

    private byte[] render(int product) {
        rendered++;
        byte[] pixels = new byte[20_000];
        new Random(product).nextBytes(pixels);
        return pixels;
    }
}
