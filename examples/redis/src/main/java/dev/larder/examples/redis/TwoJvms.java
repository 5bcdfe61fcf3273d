package dev.larder.examples.redis;

import dev.larder.launcher.RedisProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryUpdatedListener;

/** Two shops in two JVMs sell from one stock, on a {@code redis-server} from the PATH that lasts for the run. */
public final class TwoJvms {
    private static final int DELIVERY = 1000;
    private static final int OWN_SALES = 200;

    private TwoJvms() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        run(System.out::println);
    }

    static void run(Consumer<String> report) throws IOException, InterruptedException {
        try (RedisProcess server = RedisProcess.start();
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            trade(manager, server.uri(), report);
        }
    }

    private static void trade(CacheManager manager, String uri, Consumer<String> report)
            throws IOException, InterruptedException {
        Cache<String, Integer> stock = Stock.open(manager, uri);
        int allSales = OWN_SALES + SecondShop.SALES;
        CountDownLatch unheard = new CountDownLatch(allSales);
        CacheEntryUpdatedListener<String, Integer> listener = events -> events.forEach(event -> unheard.countDown());
        stock.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, true));
        stock.put(Stock.ITEM, DELIVERY);
        report.accept("In stock: " + stock.get(Stock.ITEM));

        Process secondShop = startJvm(SecondShop.class, uri);
        Stock.sell(stock, OWN_SALES);
        report.accept("The second JVM ended with status " + secondShop.waitFor());

        boolean heardAll = unheard.await(30, TimeUnit.SECONDS);
        report.accept("Sales heard in this JVM: " + (heardAll ? allSales : allSales - unheard.getCount()));
        report.accept("In stock: " + stock.get(Stock.ITEM));
    }

    /** Starts a JVM as this one was started: on the module path or on the class path. */
    private static Process startJvm(Class<?> main, String argument) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        if (main.getModule().isNamed()) {
            String moduleAndClass = main.getModule().getName() + "/" + main.getName();
            command.addAll(List.of("-p", System.getProperty("jdk.module.path"), "-m", moduleAndClass));
        } else {
            command.add(main.getName());
        }
        command.add(argument);
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
