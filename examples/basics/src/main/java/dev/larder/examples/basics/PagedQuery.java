package dev.larder.examples.basics;

import dev.larder.CacheView;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.jspecify.annotations.Nullable;

/** Visitors page through one search, each a different distance. The database is asked once for each page. */
public final class PagedQuery {
    private static final int PRODUCTS = 90;

    private final Shop shop;
    private final LarderCache<Integer, Product> products;

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    private PagedQuery(Shop shop, CacheManager manager) {
        this.shop = shop;
        var configuration = new LarderConfiguration<Integer, Product>().setStatisticsEnabled(true);
        products = manager.createCache("search", configuration).unwrap(LarderCache.class);
    }

    public static void main(String[] args) {
        try (Shop shop = new Shop(IntStream.rangeClosed(1, PRODUCTS));
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            PagedQuery search = new PagedQuery(shop, manager);
            for (int wanted : new int[] {20, 60, 40, 200, 200}) {
                long queriesBefore = shop.queries();
                int found = search.cheaperThan(2000, wanted).size();
                System.out.println("Read " + found + " products; database calls: " + (shop.queries() - queriesBefore));
            }
            System.out.println(
                    "Database calls saved: " + search.products.metrics().queryHits());
        }
    }

    // snippet: query
    List<Product> cheaperThan(int cents, int wanted) {
        Query<Product> query = Query.of(Product.class, "select * from product where price < ?", cents)
                .withPageSize(20);
        CacheView<Integer, Product> view =
                products.with(RequestOptions.defaults().withMaxStaleness(Duration.ofMinutes(5)));
        return view.query(query, this::fetch).limit(wanted).toList();
    }
    // end snippet

    // snippet: source
    /** The continuation is the last id of the page before. One extra row tells whether another page follows. */
    Page<Product> fetch(Query<Product> query, @Nullable String continuation) {
        int size = query.pageSize();
        List<@Nullable Object> parameters = new ArrayList<>(query.parameters());
        parameters.add(continuation == null ? 0 : Integer.parseInt(continuation));
        parameters.add(size + 1);
        List<Product> rows = shop.select(query.text() + " and id > ? order by id limit ?", parameters.toArray());
        if (rows.size() <= size) {
            return new Page<>(rows, null);
        }
        return new Page<>(
                rows.subList(0, size), String.valueOf(rows.get(size - 1).id()));
    }
    // end snippet
}
