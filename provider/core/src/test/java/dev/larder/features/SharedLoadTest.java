package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.Page;
import dev.larder.Session;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.Gate;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SharedLoadTest extends FeatureFixture {
    private static final Duration BOUND = ofSeconds(30);

    private final Gate gate = new Gate();
    private LarderCache<String, String> cache;

    @BeforeEach
    void createCache() {
        cache = cacheOverSource();
    }

    /** Starts a load of "k" that has read "early" and is held at the gate. Later loads find "late". */
    private Task<String> holdALoad() {
        source.with("k", "late");
        Task<String> load = Task.call(() -> cache.with(youngerThan(BOUND)).get("k", key -> {
            gate.pass();
            return "early";
        }));
        gate.awaitArrival();
        return load;
    }

    @Test
    void concurrentMissesShareOneLoad() {
        Task<String> first = holdALoad();
        advance(ofSeconds(10));
        List<Task<String>> others = List.of(
                Task.call(() -> cache.get("k", BOUND)).awaitBlocked(),
                Task.call(() -> cache.get("k")).awaitBlocked(),
                Task.call(() -> cache.with(defaults()).getAll(Set.of("k")).get("k"))
                        .awaitBlocked());

        gate.open();

        assertThat(first.join()).isEqualTo("early");
        assertThat(others).map(Task::join).containsOnly("early");
        assertThat(source.calls()).isEmpty();
    }

    @Test
    void concurrentMissesOfAPageShareOneFetch() {
        CacheView<String, String> view = cache.with(defaults());
        Task<Page<String>> first = Task.call(() -> view.page(NAMES, null, (query, continuation) -> {
            gate.pass();
            return rows.fetch(query, continuation);
        }));
        gate.awaitArrival();
        Task<Page<String>> second =
                Task.call(() -> view.page(NAMES, null, rows)).awaitBlocked();

        gate.open();

        assertThat(second.join()).isEqualTo(first.join());
        assertThat(rows.fetchedOffsets()).containsExactly(0);
    }

    @Test
    void readNeverAcceptsALoadThatBeganLongerAgoThanItsBound() {
        Task<String> first = holdALoad();
        advance(ofSeconds(10));

        assertThat(finishBeside(() -> cache.get("k", ofSeconds(10)))).isEqualTo("late");

        assertThat(first.join()).isEqualTo("early");
        assertThat(cache.get("k")).isEqualTo("late");
    }

    @Test
    void bulkReadNeverAcceptsALoadThatBeganLongerAgoThanItsBound() {
        holdALoad();
        advance(BOUND);

        assertThat(finishBeside(
                        () -> cache.with(youngerThan(BOUND)).getAll(Set.of("k")).get("k")))
                .isEqualTo("late");
    }

    @Test
    void sessionNeverAcceptsALoadThatBeganBeforeItMetTheNode() {
        holdALoad();

        assertThat(finishBeside(() ->
                        cache.with(defaults().withSession(Session.start())).get("k")))
                .isEqualTo("late");
    }

    @Test
    void readNeverAcceptsAnOldCopyThatAnotherCallersLoadWasContentWith() {
        cache.put("k", "old");
        advance(BOUND);
        source.with("k", "late").onLoad(key -> {
            if (key.equals("missing")) {
                gate.pass();
            }
        });
        cache.loadAll(new LinkedHashSet<>(List.of("k", "missing")), false, null);
        gate.awaitArrival();

        assertThat(finishBeside(() -> cache.get("k", BOUND))).isEqualTo("late");
    }

    @ParameterizedTest
    @CsvSource({"2000, false", "2000, true", "0, false", "0, true"})
    void overlappingLoadsAreEachStoredInTurnUnderAVersionOfTheirOwn(int millisApart, boolean expiresBetween) {
        Task<String> first = holdALoad();
        advance(ofMillis(millisApart));
        Gate secondGate = new Gate();
        source.onLoad(key -> secondGate.pass());
        Task<String> second = Task.call(() -> cache.get("k", Duration.ZERO));
        secondGate.awaitArrival();

        gate.open();
        first.join();
        LarderEntry<String, String> between = cache.getEntry("k");
        if (expiresBetween) {
            cache.resetTimeout("k", ofSeconds(1));
            advance(ofSeconds(1));
        }
        secondGate.open();
        second.join();

        assertThat(between.getValue()).isEqualTo("early");
        assertThat(cache.getEntry("k").getValue()).isEqualTo("late");
        assertThat(cache.getEntry("k").version()).isNotEqualTo(between.version());
    }

    @Test
    void strongReadNeitherJoinsNorWaitsForALoad() {
        Task<String> first = holdALoad();

        assertThat(Task.call(() -> cache.with(defaults().withConsistency(Consistency.STRONG))
                                .get("k"))
                        .join())
                .isEqualTo("late");

        gate.open();
        first.join();
    }

    @Test
    void readWithALooseBoundIsServedDuringARefresh() {
        cache.put("k", "old");
        advance(BOUND);
        Task<String> refresh = holdALoad();

        assertThat(Task.call(() -> cache.get("k", ofHours(1))).join()).isEqualTo("old");
        assertThat(Task.call(() -> cache.get("k")).join()).isEqualTo("old");

        gate.open();
        assertThat(refresh.join()).isEqualTo("early");
    }

    @ParameterizedTest
    @MethodSource("dev.larder.features.LockTest#breakers")
    void writeDuringALoadKeepsItsResultOutOfTheCache(Consumer<LarderCache<String, String>> write) {
        Task<String> load = holdALoad();

        finishBeside(() -> {
            write.accept(cache);
            return null;
        });
        load.join();

        assertThat(cache.get("k")).isNotEqualTo("early");
    }

    @Test
    void clearDuringAFetchKeepsThePageOutOfTheCache() {
        for (Runnable clear : List.<Runnable>of(cache::clear, cache::removeAll)) {
            Gate fetching = new Gate();
            Task<Page<String>> fetch =
                    Task.call(() -> cache.with(defaults()).page(NAMES, null, (query, continuation) -> {
                        fetching.pass();
                        return rows.fetch(query, continuation);
                    }));
            fetching.awaitArrival();

            Task.run(clear::run).join();
            fetching.open();
            fetch.join();

            assertThat(cache.metrics().entries()).isZero();
        }
    }

    @Test
    void failedLoadDoesNotStrandThoseWhoWaitForIt() {
        source.with("k", "late");
        Task<String> failing = Task.call(() -> cache.with(defaults()).get("k", key -> {
            gate.pass();
            throw new IllegalStateException("down");
        }));
        gate.awaitArrival();

        String outcome = finishBeside(() -> {
            try {
                return cache.get("k", BOUND);
            } catch (CacheLoaderException e) {
                return "shared the failure";
            }
        });

        assertThatExceptionOfType(CacheLoaderException.class).isThrownBy(failing::join);
        assertThat(outcome).isIn("late", "shared the failure");
        assertThat(cache.get("k", BOUND)).isEqualTo("late");
    }

    /** Each value has a latest birth: when its load was under way, or when its write had returned. */
    @Test
    void underRacingLoadsAndWritesNoBoundedReadReturnsAValueOlderThanItsBound() {
        FakeTicker clock = caches.ticker();
        LarderCache<Integer, Long> times =
                caches.create(caches.<Integer, Long>configuration().setMaxEntries(3));
        Map<Long, Long> latestBirth = new ConcurrentHashMap<>();
        AtomicLong values = new AtomicLong();
        AtomicLong served = new AtomicLong();

        Race.run(6, thread -> {
            Random random = new Random(thread);
            for (int i = 0; i < 10_000; i++) {
                int key = random.nextInt(4);
                if (thread == 0) {
                    long id = values.incrementAndGet();
                    times.put(key, id);
                    latestBirth.put(id, clock.nanos());
                    continue;
                }
                Duration bound = ofMillis(random.nextInt(20));
                long asked = clock.nanos();
                long id = times.with(youngerThan(bound)).get(key, same -> {
                    long loaded = values.incrementAndGet();
                    latestBirth.put(loaded, clock.nanos());
                    clock.advance(ofNanos(random.nextInt(3_000_000)));
                    return loaded;
                });
                clock.advance(ofNanos(random.nextInt(500_000)));
                long born = latestBirth.getOrDefault(id, asked);
                if (born < asked) {
                    served.incrementAndGet();
                    assertThat(ofNanos(asked - born)).isLessThan(bound);
                }
            }
        });

        assertThat(served).as("reads that were served an earlier value").hasValueGreaterThan(1000);
    }

    /** Runs the call until it ends or waits, then lets the held load go on, and returns the call's result. */
    private String finishBeside(Supplier<String> call) {
        AtomicReference<Thread> thread = new AtomicReference<>();
        Task<String> task = Task.call(() -> {
            thread.set(Thread.currentThread());
            return call.get();
        });
        eventually()
                .until(() ->
                        task.isDone() || (thread.get() != null && thread.get().getState() != Thread.State.RUNNABLE));
        gate.open();
        return task.join();
    }

    @Test
    void processorThatFindsNoValueInTheSourceKeepsAnOlderLoadOut() {
        var node = cacheOverSource();

        node.get("deleted", key -> {
            node.invoke(key, (entry, arguments) -> entry.getValue());
            return "old row";
        });

        assertThat(node.containsKey("deleted")).isFalse();
    }
}
