package shop;

import dev.larder.LarderCache;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Cache;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

public final class Main {
    record Line(String product, List<String> notes) implements Serializable {}

    static final class Basket implements Serializable {
        private static final long serialVersionUID = 1L;
        private final ArrayList<Line> lines = new ArrayList<>();
    }

    /** Leaves the manager open, since that must not keep the JVM alive. */
    public static void main(String[] args) {
        var provider = Caching.getCachingProvider();
        System.out.println(Main.class.getModule() + " uses " + provider.getClass().getModule());

        Cache<String, Basket> baskets = provider.getCacheManager()
                .createCache("baskets", new MutableConfiguration<String, Basket>().setStatisticsEnabled(true));
        Basket basket = new Basket();
        basket.lines.add(new Line("tea", new ArrayList<>(List.of("loose"))));
        baskets.put("first", basket);
        basket.lines.get(0).notes().clear();
        System.out.println(baskets.get("first").lines);

        baskets.put("second", basket);
        System.out.println(baskets.unwrap(LarderCache.class).metrics().entries() + " entry");
    }
}
