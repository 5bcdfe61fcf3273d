package dev.larder.jcache;

import static dev.larder.testing.RecordingListener.Event.created;
import static dev.larder.testing.RecordingListener.Event.updated;
import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.testing.MapSource;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LoaderTest extends CacheTestBase {
    private Cache<String, String> cache;

    enum Load {
        GET,
        GET_ALL,
        LOAD_ALL,
        RELOAD
    }

    enum Change {
        PUT,
        PUT_ALL,
        PUT_IF_ABSENT,
        INVOKE,
        PUT_THEN_REMOVE,
        PUT_THEN_EXPIRE,
        REMOVE,
        GET_AND_REMOVE,
        REMOVE_KEYS,
        INVOKE_REMOVE,
        REMOVE_ALL,
        CLEAR
    }

    @BeforeEach
    void createCache() {
        cache = caches.create(source.readThrough(listened()).setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
    }

    private String load(Load load) {
        if (load == Load.GET || load == Load.GET_ALL) {
            return Read.valueOf(load.name()).apply(cache, "k");
        }
        Caches.loadAll(cache, Set.of("k"), load == Load.RELOAD);
        return "loaded";
    }

    /** Starts a load that has read "loaded" and then stands at the gate; later loads go straight through. */
    private Task<String> slowLoad(Load load) {
        source.with("k", "loaded").onLoad(key -> {
            source.onLoad(later -> {});
            gate.pass();
        });
        Task<String> task = Task.call(() -> load(load));
        gate.awaitArrival();
        return task;
    }

    /** Returns the value that the key must have afterwards. */
    private String change(Change change) {
        switch (change) {
            case PUT, PUT_THEN_REMOVE, PUT_THEN_EXPIRE -> cache.put("k", "new");
            case PUT_ALL -> cache.putAll(Map.of("k", "new"));
            case PUT_IF_ABSENT -> cache.putIfAbsent("k", "new");
            case INVOKE -> cache.invoke("k", Update.setting("new"));
            case REMOVE -> cache.remove("k");
            case GET_AND_REMOVE -> cache.getAndRemove("k");
            case REMOVE_KEYS -> cache.removeAll(Set.of("k"));
            case INVOKE_REMOVE -> cache.invoke("k", Removal.removing());
            case REMOVE_ALL -> cache.removeAll();
            case CLEAR -> cache.clear();
        }
        if (change == Change.PUT_THEN_REMOVE) {
            cache.remove("k");
        } else if (change == Change.PUT_THEN_EXPIRE) {
            advanceMillis(1000);
        }
        return Caches.contents(cache).get("k");
    }

    static Stream<Arguments> loadsAndChanges() {
        return Stream.of(Load.values())
                .flatMap(load -> Stream.of(Change.values()).map(change -> Arguments.of(load, change)));
    }

    @ParameterizedTest
    @MethodSource("loadsAndChanges")
    void slowLoadNeverUndoesAChangeAndDoesNotDelayIt(Load load, Change change) {
        Task<String> loading = slowLoad(load);

        String expected = Task.call(() -> change(change)).join();
        gate.open();

        assertThat(loading.join()).isEqualTo("loaded");
        assertThat(Caches.contents(cache).get("k")).isEqualTo(expected);
        assertThat(listener.events()).noneMatch(event -> event.value().equals("loaded"));
    }

    @ParameterizedTest
    @EnumSource(names = {"REMOVE", "REMOVE_KEYS", "PUT_THEN_REMOVE", "REMOVE_ALL", "CLEAR"})
    void readAfterARemovalDoesNotJoinTheLoadThatItOvertook(Change change) {
        Task<String> loading = slowLoad(Load.GET);
        source.with("k", "fresh");
        change(change);

        assertThat(Task.call(() -> cache.get("k")).join()).isEqualTo("fresh");

        gate.open();
        loading.join();
        assertThat(cache.get("k")).isEqualTo("fresh");
    }

    @Test
    void readLetsALoadFinish() {
        Task<String> loading = slowLoad(Load.GET);

        assertThat(cache.containsKey("k")).isFalse();
        assertThat(cache.iterator()).isExhausted();
        gate.open();
        loading.join();

        assertThat(Caches.contents(cache)).containsEntry("k", "loaded");
    }

    @Test
    void nullFromTheLoaderStoresNothing() {
        source.with("known", "v");

        assertThat(cache.get("unknown")).isNull();
        assertThat(Read.INVOKE.apply(cache, "unknown")).isNull();
        assertThat(cache.getAll(Set.of("known", "unknown"))).containsOnlyKeys("known");
        Caches.loadAll(cache, Set.of("unknown"), true);

        assertThat(Caches.contents(cache)).containsOnlyKeys("known");
    }

    @Test
    void getAllAsksLoadAllForTheMissingKeysAlone() {
        source.with("b", "2").with("c", "3");
        cache.put("a", "1");

        assertThat(cache.getAll(Set.of("a", "b", "c"))).isEqualTo(Map.of("a", "1", "b", "2", "c", "3"));

        assertThat(source.calls()).containsExactly("loadAll");
        assertThat(source.loadedKeys()).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void loadsThatCreateOrReplaceNotifyListeners() {
        source.with("k", "first");
        cache.get("k");
        source.with("k", "second");
        Caches.loadAll(cache, Set.of("k"), true);

        assertThat(listener.events()).containsExactly(created("k", "first"), updated("k", "first", "second"));
    }

    @ParameterizedTest
    @EnumSource
    void failedLoadArrivesAsCacheLoaderExceptionAndIsNotRemembered(Load load) {
        source.with("k", "loaded").onLoad(this::fail);

        assertThatThrownBy(() -> load(load))
                .isInstanceOf(CacheLoaderException.class)
                .hasCause(failure);

        source.onLoad(key -> {});
        assertThat(cache.get("k")).isEqualTo("loaded");
    }

    @Test
    void loadAllTellsItsListenerOfAnError() {
        source.onLoad(key -> {
            throw new LinkageError("planned");
        });

        assertThatThrownBy(() -> load(Load.LOAD_ALL)).isInstanceOf(CacheLoaderException.class);
    }

    @Test
    void loadAllWithoutAListenerLogsItsFailure() {
        source.onLoad(this::fail);

        cache.loadAll(Set.of("k"), false, null);

        eventually().untilAsserted(() -> assertThat(log.entries()).anyMatch(entry -> entry.contains(cache.getName())));
    }

    @Test
    void everyoneWhoSharesAFailedLoadGetsTheFailure() {
        source.onLoad(key -> {
            gate.pass();
            throw failure;
        });
        Task<String> first = Task.call(() -> cache.get("k"));
        gate.awaitArrival();
        Task<String> second = Task.call(() -> cache.get("k")).awaitBlocked();

        gate.open();

        assertThatThrownBy(first::join).isInstanceOf(CacheLoaderException.class);
        assertThatThrownBy(second::join)
                .isInstanceOf(CacheLoaderException.class)
                .hasRootCause(failure);
    }

    @Test
    void interruptEndsAWaitForALoadAndLeavesTheLoadAlone() {
        Task<String> loading = slowLoad(Load.GET);
        Task<Boolean> waiter = Task.call(() -> {
                    assertThatThrownBy(() -> cache.get("k")).isInstanceOf(CacheException.class);
                    return Thread.currentThread().isInterrupted();
                })
                .awaitBlocked();

        waiter.interrupt();

        assertThat(waiter.join()).isTrue();
        gate.open();
        assertThat(loading.join()).isEqualTo("loaded");
    }

    @ParameterizedTest
    @EnumSource(names = {"GET", "GET_ALL"})
    void readerJoinsALoadInProgress(Read read) {
        Task<String> loading = slowLoad(Load.GET);
        Task<String> reader = Task.call(() -> read.apply(cache, "k")).awaitBlocked();

        gate.open();

        assertThat(List.of(loading.join(), reader.join())).containsOnly("loaded");
        assertThat(source.loadedKeys()).containsExactly("k");
        assertThat(listener.events()).containsExactly(created("k", "loaded"));
    }

    @Test
    void stampedeOfGetAndGetAllLoadsEachKeyOnce() {
        List<Integer> keys = Caches.range(4000);
        MapSource<Integer, Integer> numbers = new MapSource<Integer, Integer>().onLoad(key -> Race.giveWay());
        keys.forEach(key -> numbers.with(key, -key));
        Cache<Integer, Integer> shared = caches.create(numbers.readThrough(caches.configuration()));

        Race.run(8, thread -> {
            for (int from = 0; from < keys.size(); from += 8) {
                List<Integer> batch = new ArrayList<>(keys.subList(from, from + 8));
                Collections.shuffle(batch, new Random(from + thread));
                if (thread % 2 == 0) {
                    assertThat(shared.getAll(new LinkedHashSet<>(batch))).hasSize(8);
                } else {
                    batch.forEach(key -> assertThat(shared.get(key)).isEqualTo(-key));
                }
            }
        });

        assertThat(numbers.loadedKeys().stream().sorted().toList()).isEqualTo(keys);
    }

    /**
     * No load ends until all have begun, so this passes only if a waiting thread, loading or joining, pins no carrier.
     * A JDK without virtual threads runs it on fewer platform threads.
     */
    @Test
    void thousandsOfThreadsWithSleepingLoadersAllLoadAtOnce() throws Exception {
        Method virtual = Stream.of(Executors.class.getMethods())
                .filter(method -> Runtime.version().feature() >= 21)
                .filter(method -> method.getName().equals("newVirtualThreadPerTaskExecutor"))
                .findAny()
                .orElse(null);
        int threads = virtual == null ? 400 : 10_000;
        CountDownLatch loading = new CountDownLatch(threads / 2);
        Supplier<Boolean> allLoading =
                () -> loading.getCount() == 0 || Thread.currentThread().isInterrupted();
        source.onLoad(key -> {
            loading.countDown();
            do {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
            } while (!allLoading.get());
        });
        List<Callable<String>> reads = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++) {
            String key = "k" + thread / 2;
            source.with(key, "v");
            reads.add(() -> cache.get(key));
        }

        ExecutorService executor =
                virtual == null ? Executors.newCachedThreadPool() : (ExecutorService) virtual.invoke(null);
        try {
            for (Future<String> read : executor.invokeAll(reads, Task.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                assertThat(read.get()).isEqualTo("v");
            }
        } finally {
            executor.shutdownNow();
        }
        assertThat(source.loadedKeys()).hasSize(threads / 2);
    }
}
