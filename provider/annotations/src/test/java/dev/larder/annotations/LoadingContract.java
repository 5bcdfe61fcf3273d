package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code @CacheResult} gains on Larder, where the method runs as a load. */
abstract class LoadingContract extends Contract {
    private Slow bean;
    private CountDownLatch release;

    LoadingContract(Function<Class<?>[], Application> container) {
        super(container, Slow.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Slow.class);
        release = new CountDownLatch(1);
    }

    @AfterEach
    void releaseCallers() {
        release.countDown();
    }

    @Test
    void concurrentCallsWithOneKeyRunTheMethodOnce() throws Exception {
        List<Future<String>> calls = eightCallsOf(() -> "slow");
        release.countDown();
        for (Future<String> call : calls) {
            assertThat(call.get()).isEqualTo("slow");
        }
        assertThat(bean.runs).hasValue(1);
    }

    @Test
    void concurrentCallsShareANullResult() throws Exception {
        List<Future<String>> calls = eightCallsOf(() -> null);
        release.countDown();
        for (Future<String> call : calls) {
            assertThat(call.get()).isNull();
        }
        assertThat(bean.runs).hasValue(1);
    }

    @Test
    void concurrentCallsAllGetTheCheckedExceptionUnwrapped() {
        IOException thrown = new IOException();
        List<Future<String>> calls = eightCallsOf(() -> {
            throw thrown;
        });
        release.countDown();
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::get).cause().isSameAs(thrown));
        assertThat(bean.runs).hasValue(1);
    }

    @Test
    void interruptOfTheRunningCallIsNotPassedToThoseThatWait() throws Exception {
        Future<String> interrupted = slowCall(() -> {
            throw new InterruptedException();
        });
        Future<String> waiting = untilParked(() -> bean.find("a", () -> "own"));
        release.countDown();
        assertThatThrownBy(interrupted::get).hasCauseExactlyInstanceOf(InterruptedException.class);
        assertThat(waiting.get()).isEqualTo("own");
    }

    @Test
    void exceptionIsNotPassedToAnotherMethodOfTheSameCache() throws Exception {
        Future<String> failing = slowCall(() -> {
            throw new IOException();
        });
        Future<String> waiting = untilParked(() -> bean.findSafely("a"));
        release.countDown();
        assertThatThrownBy(failing::get).hasCauseExactlyInstanceOf(IOException.class);
        assertThat(waiting.get()).isEqualTo("safe");
    }

    @Test
    void otherKeysGoOnEvenWithTheSameHashCode() throws Exception {
        Future<String> slow = untilParked(() -> bean.find("Aa", afterRelease(() -> "slow")));
        assertThat(bean.find("BB", () -> "quick")).isEqualTo("quick");
        assertThat(slow).isNotDone();
        release.countDown();
        assertThat(slow.get()).isEqualTo("slow");
    }

    @Test
    void callThatReEntersItsOwnKeyGoesOn() throws Exception {
        Slow inner = application.get(Slow.class);
        assertThat(bean.find("a", () -> inner.find("a", () -> "inner") + " outer"))
                .isEqualTo("inner outer");
        assertThat(valuesIn("slow")).containsExactly("inner outer");
    }

    Stream<Consumer<Slow>> removals() {
        return Stream.of(slow -> slow.forget("a"), Slow::forgetAll);
    }

    @ParameterizedTest
    @MethodSource("removals")
    void removalDuringASlowCallIsNotUndone(Consumer<Slow> removal) throws Exception {
        Future<String> slow = slowCall(() -> "stale");
        removal.accept(bean);
        release.countDown();
        assertThat(slow.get()).isEqualTo("stale");
        assertThat(valuesIn("slow")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("removals")
    void callAfterARemovalDoesNotShareTheCallBeforeIt(Consumer<Slow> removal) throws Exception {
        Future<String> slow = slowCall(() -> "stale");
        removal.accept(bean);
        Future<String> later = untilParked(() -> bean.find("a", () -> "fresh"));
        release.countDown();
        assertThat(List.of(slow.get(), later.get())).containsExactly("stale", "fresh");
        assertThat(valuesIn("slow")).containsExactly("fresh");
    }

    @Test
    void putDuringASlowCallIsNotOverwritten() throws Exception {
        Future<String> slow = slowCall(() -> "stale");
        bean.save("a", "saved");
        release.countDown();
        slow.get();
        assertThat(valuesIn("slow")).containsExactly("saved");
    }

    @Test
    void resultIsStoredUnderAnArgumentAsItWasPassed() throws Exception {
        List<String> argument = new ArrayList<>(List.of("a"));
        bean.find(argument, () -> argument.remove(0));
        assertThat(bean.find(List.of("a"), () -> "missed")).isEqualTo("a");
    }

    @Test
    void keyOfImmutableArgumentsIsNotCopied() {
        bean.report("a", 1, LocalDate.EPOCH, TimeUnit.DAYS, null);
        Cache<Object, Object> cache = manager().getCache("slow");
        assertThat(cache.iterator().next().getKey())
                .isSameAs(cache.iterator().next().getKey());
    }

    @Test
    void loaderOfAReadThroughCacheIsAskedBeforeTheMethod() throws Exception {
        manager()
                .createCache(
                        "slow",
                        new MutableConfiguration<>().setReadThrough(true).setCacheLoaderFactory(KnowsA::new));
        assertThat(bean.find("a", () -> "method")).isEqualTo("loader");
        assertThat(bean.find("b", () -> "method")).isEqualTo("method");
        assertThat(bean.find("c", () -> null)).isNull();
    }

    @Test
    void resultIsNotWrittenThroughButAPutIs() throws Exception {
        CacheWriter<Object, Object> writer = mock();
        manager()
                .createCache(
                        "slow",
                        new MutableConfiguration<>().setWriteThrough(true).setCacheWriterFactory(() -> writer));
        bean.find("a", () -> "read");
        verifyNoInteractions(writer);
        bean.save("a", "saved");
        verify(writer).write(any());
    }

    private List<Future<String>> eightCallsOf(Callable<String> outcome) {
        return Stream.generate(() -> slowCall(outcome)).limit(8).toList();
    }

    private Future<String> slowCall(Callable<String> outcome) {
        return untilParked(() -> bean.find("a", afterRelease(outcome)));
    }

    private Callable<String> afterRelease(Callable<String> outcome) {
        CountDownLatch latch = release;
        return () -> {
            latch.await();
            return outcome.call();
        };
    }

    /** Starts a call on a thread of its own, and returns once it waits inside the cache or has finished. */
    private static Future<String> untilParked(Callable<String> call) {
        FutureTask<String> task = new FutureTask<>(call);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        await().pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    List<String> frames = Stream.of(thread.getStackTrace())
                            .map(StackTraceElement::toString)
                            .toList();
                    return task.isDone()
                            || (!frames.isEmpty()
                                    && frames.get(0).contains(".park(")
                                    && frames.stream().anyMatch(frame -> frame.contains("LarderResultCache.get")));
                });
        return task;
    }

    private static final class KnowsA implements CacheLoader<Object, Object> {
        @Override
        public Object load(Object key) {
            return key.toString().equals("[a]") ? "loader" : null;
        }

        @Override
        public Map<Object, Object> loadAll(Iterable<?> keys) {
            throw new UnsupportedOperationException();
        }
    }

    @CacheDefaults(cacheName = "slow")
    public static class Slow {
        final AtomicInteger runs = new AtomicInteger();

        @CacheResult
        public String find(@CacheKey Object id, Callable<String> body) throws Exception {
            runs.incrementAndGet();
            return body.call();
        }

        @CacheResult
        public String findSafely(String id) {
            return "safe";
        }

        @CacheResult
        public String report(String id, int page, LocalDate day, TimeUnit unit, Object filter) {
            return id;
        }

        @CachePut
        public void save(String id, @CacheValue String value) {}

        @CacheRemove
        public void forget(String id) {}

        @CacheRemoveAll
        public void forgetAll() {}
    }
}
