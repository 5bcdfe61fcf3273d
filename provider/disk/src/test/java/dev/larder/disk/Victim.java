package dev.larder.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.DiskSettings;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.MapSource;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/** Changes three caches until it is killed, and prints each step once it is acknowledged. */
final class Victim {
    static final Duration MOMENT = Duration.ofNanos(1000);

    enum Shelf {
        ROOMY(8 << 20),
        EVICTING(200_000),
        WRITING_THROUGH(8 << 20);

        private final long maxBytes;

        Shelf(long maxBytes) {
            this.maxBytes = maxBytes;
        }

        @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
        LarderCache<Integer, String> open(CacheManager manager, Path directory, Consumer<Integer> writer) {
            LarderConfiguration<Integer, String> configuration =
                    new LarderConfiguration<>(new MutableConfiguration<>());
            configuration.setMaxEntries(10).setDisk(DiskSettings.of(directory, maxBytes));
            if (this == WRITING_THROUGH) {
                new MapSource<Integer, String>().onChange(writer).writeThrough(configuration);
            }
            return manager.createCache(name(), configuration).unwrap(LarderCache.class);
        }
    }

    enum Action {
        PUT,
        PUT_BRIEFLY,
        SHORTEN,
        REMOVE,
        CLEAR
    }

    record Step(Action action, int key, String value) {
        /** The steps of a shelf follow from the round alone, so the test can retrace them. */
        static Step of(Shelf shelf, int round, int number) {
            Random random = new Random((shelf.name() + " " + round + " " + number).hashCode() * 0x9E3779B97F4A7C15L);
            int dice = random.nextInt(1500);
            Action action = dice == 0
                    ? Action.CLEAR
                    : dice < 50
                            ? Action.PUT_BRIEFLY
                            : dice < 100 ? Action.SHORTEN : dice < 250 ? Action.REMOVE : Action.PUT;
            return new Step(action, random.nextInt(2000), round + "/" + number + "x".repeat(random.nextInt(2000)));
        }

        void applyTo(LarderCache<Integer, String> cache) {
            switch (action) {
                case PUT -> cache.put(key, value);
                case PUT_BRIEFLY -> cache.put(key, value, MOMENT);
                case SHORTEN -> cache.resetTimeout(key, MOMENT);
                case REMOVE -> cache.remove(key);
                case CLEAR -> cache.clear();
            }
        }
    }

    private Victim() {}

    public static void main(String[] arguments) {
        int round = Integer.parseInt(arguments[1]);
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        CacheManager manager = Caching.getCachingProvider().getCacheManager();
        for (Shelf shelf : Shelf.values()) {
            LarderCache<Integer, String> cache =
                    shelf.open(manager, Path.of(arguments[0]), key -> out.print(shelf + " writer\n"));
            Thread thread = new Thread(() -> {
                for (int number = 0; ; number++) {
                    Step.of(shelf, round, number).applyTo(cache);
                    out.print(shelf + " done\n");
                }
            });
            thread.setUncaughtExceptionHandler((dead, failure) -> out.print(failure + "\n"));
            thread.start();
        }
    }
}
