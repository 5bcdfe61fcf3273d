package dev.larder.features;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.AsyncCache;
import dev.larder.LarderCache;
import dev.larder.testing.Gate;
import dev.larder.testing.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncCacheTest extends FeatureFixture {
    private final Gate gate = new Gate();
    private final CompletableFuture<String> answer = new CompletableFuture<>();

    @AfterEach
    void releaseCallbacks() {
        gate.open();
    }

    private static CompletableFuture<String> unexpected(String key) {
        throw new AssertionError("The source was asked again.");
    }

    @Test
    void callsThatNeedNotWaitAreCompleteOnReturn() {
        AsyncCache<String, String> async = caches.<String, String>create().async();

        assertThat(async.get("k")).isCompletedWithValue(null);
        assertThat(async.put("k", "v")).isCompleted();
        assertThat(async.get("k", AsyncCacheTest::unexpected)).isCompletedWithValue("v");
        assertThat(async.getAll(Set.of("k", "absent"))).isCompletedWithValue(Map.of("k", "v"));
        assertThat(async.remove("k")).isCompletedWithValue(true);
        assertThat(async.remove("k")).isCompletedWithValue(false);
        assertThat(async.get("k", key -> completedFuture("loaded"))).isCompletedWithValue("loaded");
    }

    @Test
    void missesShareOneStageWithBlockingReadsAndCancellingAffectsNoOther() {
        var cache = cache();
        var first = cache.async().get("k", key -> answer);
        var second = cache.async().get("k", AsyncCacheTest::unexpected);
        var third = cache.async().get("k", AsyncCacheTest::unexpected);
        Task<String> blocking = Task.call(() -> cache.get("k", key -> "own")).awaitBlocked();

        first.cancel(true);
        second.cancel(true);
        answer.complete("v");

        assertThat(third.join()).isEqualTo("v");
        assertThat(blocking.join()).isEqualTo("v");
        assertThat(cache.get("k")).isEqualTo("v");
    }

    @Test
    void loaderRunsOnAWorkerAndIsShared() {
        source.with("a", "1").with("b", "2").onLoad(key -> gate.pass());
        AsyncCache<String, String> async = cacheOverSource().async();

        var one = async.get("a");
        var many = async.getAll(Set.of("a", "b", "absent"));
        assertThat(one).isNotDone();
        gate.open();

        assertThat(one.join()).isEqualTo("1");
        assertThat(many.join()).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(source.loadedKeys()).containsExactlyInAnyOrder("a", "b", "absent");
    }

    @Test
    void failureReachesAllWhoSharedItAndIsNotCached() {
        AsyncCache<String, String> async = cache().async();
        var futures = List.of(
                async.get("k", key -> answer), async.get("k", AsyncCacheTest::unexpected), async.get("throws", key -> {
                    throw new IllegalStateException();
                }));

        answer.completeExceptionally(new IllegalStateException());

        assertThat(futures)
                .allSatisfy(future -> assertThatThrownBy(future::join)
                        .cause()
                        .isInstanceOf(CacheLoaderException.class)
                        .hasCauseInstanceOf(IllegalStateException.class));
        assertThat(async.get("k", key -> completedFuture("v")).join()).isEqualTo("v");
    }

    @Test
    void writeDuringAStageWins() {
        var cache = cache();
        var loading = cache.async().get("k", key -> answer);

        cache.put("k", "written");
        answer.complete("loaded");

        assertThat(loading.join()).isEqualTo("loaded");
        assertThat(cache.get("k")).isEqualTo("written");
    }

    @Test
    void stageThatNeverCompletesFreesItsKeyAndItsWaitersAtTheLoadTimeout() {
        AsyncCache<String, String> async =
                caches.create(plain().setLoadTimeout(ofSeconds(5))).async();
        var hung = async.get("k", key -> answer);
        var waiting = async.get("k", AsyncCacheTest::unexpected);

        advance(ofSeconds(5));

        assertThatThrownBy(waiting::join).cause().hasMessageContaining("load timeout");
        assertThat(async.get("k", key -> completedFuture("v")).join()).isEqualTo("v");
        answer.complete("late");
        assertThat(hung.join()).isEqualTo("late");
        assertThat(async.get("k").join()).isEqualTo("v");
    }

    @Test
    void callsOnAHeldKeyReturnAtOnceAndKeepTheirOrder() {
        var cache = cache();
        var loading = cache.async().get("k", key -> answer);
        Task<Object> processor = Task.call(() -> cache.invoke("k", (entry, arguments) -> {
            gate.pass();
            return null;
        }));
        gate.awaitArrival();

        answer.complete("loaded");
        var writes = IntStream.range(0, 100)
                .mapToObj(i -> cache.async().put("k", "v" + i))
                .toList();
        writes.get(50).cancel(true);
        var read = cache.async().get("k");
        assertThat(read).isNotDone();
        gate.open();

        processor.join();
        assertThat(loading.join()).isEqualTo("loaded");
        assertThat(read.join()).isEqualTo("v99");
    }

    @Test
    void writersFailureCompletesTheFuture() {
        source.onChange(key -> {
            throw new IllegalStateException();
        });
        var cache = caches.create(source.writeThrough(plain()));

        assertThatThrownBy(cache.async().put("k", "v")::join).hasCauseInstanceOf(CacheWriterException.class);
    }

    @Test
    void valueIsCopiedBeforePutReturns() {
        LarderCache<String, ArrayList<String>> cache = caches.create();
        Task<Object> processor = Task.call(() -> cache.invoke("k", (entry, arguments) -> {
            gate.pass();
            return null;
        }));
        gate.awaitArrival();
        ArrayList<String> value = new ArrayList<>(List.of("a"));

        var put = cache.async().put("k", value);
        value.clear();
        gate.open();

        processor.join();
        put.join();
        assertThat(cache.get("k")).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readOfAnExpiredEntryDoesNotWaitForItsHolder(boolean statistics) {
        var cache = caches.create(plain().setStatisticsEnabled(statistics).setRefreshAfter(ofSeconds(1)));
        cache.put("k", "old", ofSeconds(5));
        Task<Object> processor = Task.call(() -> cache.invoke("k", (entry, arguments) -> {
            gate.pass();
            return null;
        }));
        gate.awaitArrival();
        advance(ofSeconds(5));
        List<Thread> askedOn = new ArrayList<>();

        Task<Thread> caller = Task.call(() -> {
            assertThat(cache.async().get("k")).isCompletedWithValue(null);
            assertThat(cache.async().getAll(Set.of("k"))).isCompletedWithValue(Map.of());
            assertThat(cache.async().get("k", key -> {
                        askedOn.add(Thread.currentThread());
                        return answer;
                    }))
                    .isNotDone();
            return Thread.currentThread();
        });

        Thread callers = caller.join();
        assertThat(askedOn).containsExactly(callers);
        gate.open();
        processor.join();
        answer.complete("new");
        assertThat(cache.get("k", key -> "other")).isEqualTo("new");
    }

    @Test
    void readOfAnExpiredEntryRunsNoListener() {
        var cache = cache();
        cache.put("k", "old", ofSeconds(5));
        listener.onEvent(event -> gate.pass());
        advance(ofSeconds(5));

        assertThat(Task.call(() -> cache.async().get("k")).join()).isCompletedWithValue(null);
        gate.open();
    }

    @Test
    void lockedEntryIsServedPastItsDeadline() {
        LarderCache<String, String> cache = caches.create();
        cache.put("k", "v", ofSeconds(5));
        cache.getAndLock("k", LEASE);
        advance(ofSeconds(5));

        assertThat(cache.async().get("k")).isCompletedWithValue("v");
    }

    @Test
    void readOnAWorkerSeesTheWritesBeforeItAndNoneAfterIt() {
        source.onChange(key -> gate.pass());
        AsyncCache<String, String> async =
                caches.create(source.writeThrough(plain())).async();
        List<CompletableFuture<?>> writes = new ArrayList<>();
        List<CompletableFuture<String>> reads = new ArrayList<>();

        for (int i = 0; i < 200; i++) {
            writes.add(async.put("k", "v" + i));
            async.get("k").cancel(true);
            reads.add(
                    i % 2 == 0
                            ? async.get("k")
                            : async.getAll(Set.of("k", "other")).thenApply(all -> all.get("k")));
        }
        gate.open();

        writes.forEach(CompletableFuture::join);
        assertThat(reads.stream().map(CompletableFuture::join))
                .containsExactlyElementsOf(
                        IntStream.range(0, 200).mapToObj(i -> "v" + i).toList());
        assertThat(async.get("k")).isCompletedWithValue("v199");
    }

    @Test
    void loadersOnAllWorkersCanReadAKeyThatWaitsForAWorker() {
        var cache = cacheOverSource();
        source.with("parent", "p").onLoad(key -> {
            if (!key.equals("parent")) {
                gate.pass();
                cache.get("parent");
            }
        });
        var children = IntStream.range(0, 256)
                .mapToObj(i -> cache.async().get("child" + i))
                .toList();
        var parent = cache.async().get("parent");

        gate.open();

        assertThat(parent).succeedsWithin(Task.PATIENCE).isEqualTo("p");
        children.forEach(CompletableFuture::join);
        assertThat(source.loadedKeys()).containsOnlyOnce("parent");
    }

    @Test
    void closingEndsTheWaitForAStageThatNeverCompletes() {
        var cache = cache();
        var hung = cache.async().get("k", key -> answer);
        var waiting = cache.async().get("k", AsyncCacheTest::unexpected);

        cache.close();

        assertThat(waiting)
                .failsWithin(Task.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(IllegalStateException.class);
        answer.complete("late");
        assertThat(hung.join()).isEqualTo("late");
    }
}
