package dev.larder.examples.spring;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.Supplier;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Calls each cached method twice, and prints what that cost and what Prometheus would scrape. */
@Component
record Tour(
        Books books,
        Stock stock,
        Categories categories,
        Warehouse warehouse,
        CacheManager manager,
        Environment environment,
        PrometheusMeterRegistry registry) {
    void take() {
        System.out.println(
                "Provider: " + manager.getCachingProvider().getClass().getName());
        System.out.println("Configuration: " + manager.getURI());

        callTwice("@Cacheable", () -> books.find(1));
        callTwice("A null result", () -> books.find(404));
        callTwice("@CacheResult", () -> stock.copies(1, "Bath"));
        callTwice("Nested sync=true", () -> categories.path("Classics"));
        if (!environment.matchesProfiles("without-starter")) {
            callTwice("A future", () -> books.review(1).join());
        }

        registry.scrape()
                .lines()
                .filter(line -> line.startsWith("cache_gets") || line.startsWith("cache_size"))
                .forEach(System.out::println);
    }

    private void callTwice(String what, Supplier<@Nullable Object> call) {
        System.out.print(what + ": " + call.get() + "; warehouse calls " + warehouse.takeCalls());
        Object unused = call.get();
        System.out.println(", then " + warehouse.takeCalls());
    }
}
