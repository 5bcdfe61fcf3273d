package dev.larder.spring;

import static dev.larder.spring.CachedMethodsTest.assertEveryKindGives;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.CacheUnavailableException;
import dev.larder.launcher.RedisProcess;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RedisTest {
    private static final String UNAVAILABLE = CacheUnavailableException.class.getSimpleName();

    @AutoClose
    private RedisProcess redis;

    private ApplicationContextRunner runner;

    /** In the application's package, and not Serializable. */
    public record Book(int id, List<String> tags) {}

    @BeforeEach
    void startRedis() {
        RedisProcess.reasonToSkip(RedisTest.class).ifPresent(Assumptions::abort);
        redis = RedisProcess.start();
        runner = onRedis(Contexts.with());
    }

    private ApplicationContextRunner onRedis(ApplicationContextRunner plain) {
        return plain.withPropertyValues(
                "larder.defaults.redis.uri=" + redis.uri(),
                "larder.defaults.redis.timeout=30s",
                "larder.defaults.redis.values=json");
    }

    @Test
    void anotherNodeReadsEveryKindOfResultAsJson() {
        for (Book book : Arrays.asList(new Book(1, List.of("new")), null)) {
            runner.run(context -> {
                assertEveryKindGives(context.getBean(Calls.class), book, book);
                // Spring may store these after it has passed on the result, and closing the context would cut that
                // short.
                Await.until(() ->
                        Stream.of("future", "mono", "flux").allMatch(Contexts.cache(context, "things")::containsKey));
            });
            runner.run(context -> {
                assertEveryKindGives(context.getBean(Calls.class), "ran again", book);
                Contexts.cache(context, "things").clear();
            });
        }
    }

    @Test
    void aWarmSyncHitWithALocalCacheMakesNoRoundTrip() {
        runner.withPropertyValues("larder.defaults.local-cache.timeout=1h", "larder.defaults.statistics=true")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);
                    Await.until(() -> {
                        calls.sync("key", () -> "value");
                        return Contexts.cache(context, "things").metrics().localHits() > 0;
                    });

                    // A round trip would now fail, and so run the method.
                    redis.freeze();
                    try {
                        for (int call = 0; call < 2000; call++) {
                            assertThat(calls.sync("key", Calls.cached())).isEqualTo("value");
                        }
                        assertThat(calls.syncFuture("key", Calls.cached())).isCompletedWithValue("value");
                    } finally {
                        redis.thaw();
                    }
                });
    }

    @Test
    void aMethodThatIsNotReactiveRunsOnItsCallersThread() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            Callable<Object> name = () -> Thread.currentThread().getName();

            assertThat(List.of(
                            calls.sync("sync", name),
                            calls.future("future", () -> completedFuture(name.call()))
                                    .get(),
                            calls.syncFuture("syncFuture", () -> completedFuture(name.call()))
                                    .get()))
                    .containsOnly(name.call());
        });
    }

    @Test
    void aReactiveMethodNeverBlocksAnEventLoop() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            calls.put("evicted", "old");
            Mono<Object> result = Mono.just("value");
            var loop = Schedulers.newSingle("loop");
            redis.freeze();
            try {
                List<CompletableFuture<Object>> results = Mono.fromCallable(() -> List.of(
                                calls.mono("mono", result).toFuture(),
                                calls.syncMono("syncMono", result).toFuture(),
                                calls.flux("flux", result.flux()).last().toFuture(),
                                calls.evictAfter("evicted", result).toFuture()))
                        .subscribeOn(loop)
                        .block();
                assertThat(results).noneMatch(CompletableFuture::isDone);
                redis.thaw();

                assertThat(results).extracting(CompletableFuture::join).containsOnly("value");
                assertThat(Contexts.cache(context, "things").containsKey("evicted"))
                        .isFalse();
            } finally {
                redis.thaw();
                loop.dispose();
            }
        });
    }

    @Test
    void anOutageIsAMissForCacheableAndAnErrorForWrites() {
        onRedis(ActuatorTest.runner())
                .withBean(Errors.class)
                .withPropertyValues("larder.defaults.redis.timeout=3s")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);
                    List<String> errors = context.getBean(Errors.class).seen;
                    Book book = new Book(1, List.of());
                    Await.until(() -> calls.plain("kept", () -> book) != null
                            && ActuatorTest.health(context).equals("UP {}"));
                    redis.kill();

                    assertEveryKindGives(calls, book, book);
                    assertEveryKindGives(calls, "not stored", "not stored");
                    assertThat(errors).isEmpty();
                    Await.until(() -> ActuatorTest.health(context).equals("UP {outage=[things]}"));

                    calls.put("key", book);
                    calls.evict("key");
                    calls.evictAfter("key", Mono.just(book)).block();
                    calls.jcacheRemove("key");
                    calls.evictAll();
                    assertThat(errors)
                            .isEqualTo(Stream.of("put", "evict", "evict", "evict", "clear")
                                    .map(name -> name + " " + UNAVAILABLE)
                                    .toList());

                    redis.restart();
                    Await.until(() -> ActuatorTest.health(context).equals("UP {}"));
                    Await.until(() -> book.equals(calls.plain("back", () -> book))
                            && book.equals(calls.plain("back", () -> "ran again")));
                });
    }

    @Test
    void anApplicationStartsAndAnswersWhileRedisIsDown() {
        redis.kill();
        CachedMethodsTest.transactionAware(runner)
                .withPropertyValues("spring.cache.cache-names=things", "larder.defaults.redis.timeout=1s")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);

                    assertEveryKindGives(calls, "value", "value");
                    assertThatExceptionOfType(CacheUnavailableException.class)
                            .isThrownBy(() -> calls.put("key", "value"));
                });
    }

    @Test
    void aTransactionAwareManagerWritesAfterTheCommit() {
        CachedMethodsTest.transactionAware(runner).run(context -> CachedMethodsTest.assertWritesAfterCommit(context));
    }
}
