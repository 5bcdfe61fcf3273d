package dev.larder.spring;

import static dev.larder.spring.Calls.cached;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.spring.internal.boot.BootTypes;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import reactor.core.publisher.Mono;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CachedMethodsTest {
    private final ApplicationContextRunner runner = Contexts.with();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @Test
    void theTestsRunOnTheSpringBootThatTheBuildChose() {
        assertThat(SpringBootVersion.getVersion())
                .isEqualTo(System.getProperty("spring-boot.expected", SpringBootVersion.getVersion()));
    }

    @Test
    void aMissingCacheIsCreatedAndSharesResultsThatAreNotSerializable() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            Object result = calls.plain("key", Object::new);

            assertThat(calls.plain("key", cached())).isSameAs(result);
            assertThat(calls.sync("key", cached())).isSameAs(result);
            assertThat(calls.jcacheResult("key", cached())).isSameAs(result);
            assertThat(context.getBean(CacheManager.class).getCacheNames()).containsExactly("things");
        });
    }

    @Test
    void putsAndEvictionsReachTheCache() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            calls.put("key", 1);
            assertThat(calls.plain("key", cached())).isEqualTo(1);
            calls.evict("key");
            assertThat(calls.plain("key", () -> 2)).isEqualTo(2);
            calls.jcacheRemove("key");
            assertThat(calls.jcacheResult("key", () -> 3)).isEqualTo(3);
            calls.evictAll();

            Cache cache = context.getBean(CacheManager.class).getCache("things");
            assertThat(cache.putIfAbsent("key", null)).isNull();
            assertThat(cache.putIfAbsent("key", 4).get()).isNull();
            assertThat(cache.invalidate()).isTrue();
            assertThat(cache.invalidate()).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyKindOfMethodCachesItsResultAndNull(boolean byValue) {
        runner.withPropertyValues("larder.defaults.store-by-value=" + byValue).run(context -> {
            for (String result : Arrays.asList("value", null)) {
                assertEveryKindGives(context.getBean(Calls.class), result, result);
                assertEveryKindGives(context.getBean(Calls.class), "ran again", result);
                Contexts.cache(context, "things").clear();
            }
        });
    }

    static void assertEveryKindGives(Calls calls, Object result, Object expected) throws Exception {
        Mono<Object> mono = Mono.justOrEmpty(result);
        assertThat(Arrays.asList(
                        calls.plain("plain", () -> result),
                        calls.byNamedManager("named", () -> result),
                        calls.sync("sync", () -> result),
                        calls.jcacheResult("jcache", () -> result),
                        calls.future("future", () -> completedFuture(result)).get(),
                        calls.syncFuture("syncFuture", () -> completedFuture(result))
                                .get(),
                        calls.mono("mono", mono).block(),
                        calls.syncMono("syncMono", mono).block(),
                        calls.flux("flux", mono.flux()).blockLast(),
                        calls.syncFlux("syncFlux", mono.flux()).blockLast()))
                .isEqualTo(Collections.nCopies(10, expected));
    }

    @Test
    void callersShareOneRunWhileOtherKeysGoOn() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            CountDownLatch arrived = new CountDownLatch(8);
            AtomicInteger runs = new AtomicInteger();
            Callable<Object> caller = () -> {
                arrived.countDown();
                return calls.sync("key", () -> {
                    arrived.await();
                    return threads.submit(() -> calls.sync("other", runs::incrementAndGet))
                                    .get() + "/" + runs.incrementAndGet();
                });
            };

            for (Future<Object> result : threads.invokeAll(Collections.nCopies(8, caller))) {
                assertThat(result.get()).isEqualTo("1/2");
            }
        });
    }

    @Test
    void aSyncHitTakesNoLock() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            calls.sync("key", () -> "value");
            try (var lock = Contexts.cache(context, "things").getAndLock("key", Duration.ofHours(1))) {
                assertThat(lock).isNotNull();
                assertThat(threads.submit(() -> calls.sync("key", cached())).get())
                        .isEqualTo("value");
            }
        });
    }

    @Test
    void futuresShareOneRunAndCancelAlone() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            CompletableFuture<Object> source = new CompletableFuture<>();
            CompletableFuture<Object> first = calls.syncFuture("key", () -> source);
            CompletableFuture<Object> second = calls.syncFuture("key", cached());

            first.cancel(true);
            source.complete("value");

            assertThat(second.get()).isEqualTo("value");
        });
    }

    @Test
    void theCallerGetsTheMethodsOwnExceptionAndNothingIsCached() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            for (Exception failure :
                    List.of(new IOException(), new CacheLoaderException(), new IllegalStateException())) {
                assertThatThrownBy(() -> calls.sync("key", () -> {
                            throw failure;
                        }))
                        .isSameAs(failure);
                assertThatThrownBy(() -> calls.syncFuture("key", () -> {
                                    throw failure;
                                })
                                .get())
                        .cause()
                        .isSameAs(failure);
                assertThatThrownBy(() -> calls.syncFuture("key", () -> CompletableFuture.failedFuture(failure))
                                .get())
                        .cause()
                        .isSameAs(failure);
                assertThat(calls.syncMono("key", Mono.error(failure))
                                .onErrorResume(Mono::just)
                                .block())
                        .isSameAs(failure);
            }
            assertThat(calls.sync("key", () -> "recovered")).isEqualTo("recovered");
        });
    }

    @Test
    void onlySyncMethodsRefreshAndAFailedRefreshKeepsTheValue() {
        runner.withPropertyValues(Contexts.Clock.PROPERTY, "larder.defaults.refresh-after=1m")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);
                    List.of("key", "failing", "future").forEach(key -> calls.put(key, "old"));
                    Contexts.Clock.advance(Duration.ofMinutes(2));

                    assertThat(calls.plain("key", () -> "new")).isEqualTo("old");
                    assertThat(calls.sync("key", Thread::currentThread)).isSameAs(Thread.currentThread());
                    assertThat(calls.sync("failing", () -> {
                                throw new IOException();
                            }))
                            .isEqualTo("old");

                    CompletableFuture<Object> reload = new CompletableFuture<>();
                    assertThat(calls.syncFuture("future", () -> reload)).isCompletedWithValue("old");
                    reload.complete("new");
                    Await.until(
                            () -> "new".equals(Contexts.cache(context, "things").get("future")));
                });
    }

    @Test
    void aFailureOfTheCacheReachesTheErrorHandler() {
        runner.withBean(Errors.class)
                .withPropertyValues("larder.defaults.store-by-value=true")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);
                    Object result = new Object();

                    assertThat(calls.plain("key", () -> result)).isSameAs(result);
                    assertThat(calls.sync("key", () -> result)).isSameAs(result);

                    assertThat(context.getBean(Errors.class).seen)
                            .hasSize(2)
                            .first()
                            .asString()
                            .startsWith("put");
                });
    }

    @Test
    void aTransactionAwareManagerWritesAfterTheCommit() {
        transactionAware(runner).run(context -> assertWritesAfterCommit(context));
    }

    static ApplicationContextRunner transactionAware(ApplicationContextRunner runner) {
        return Contexts.customized(
                runner,
                BootTypes.CACHE_MANAGER_CUSTOMIZER,
                manager -> ((JCacheCacheManager) manager).setTransactionAware(true));
    }

    static void assertWritesAfterCommit(ApplicationContext context) throws Exception {
        TransactionSynchronizationManager.initSynchronization();
        try {
            context.getBean(Calls.class).plain("key", () -> "value");
            assertThat(Contexts.cache(context, "things").containsKey("key")).isFalse();
            TransactionSynchronizationUtils.triggerAfterCommit();
            assertThat(Contexts.cache(context, "things").get("key")).isEqualTo("value");
        } finally {
            TransactionSynchronizationManager.clearSynchronization();
        }
    }

    @Test
    void aDestroyedCacheIsMadeAgain() {
        runner.run(context -> {
            Calls calls = context.getBean(Calls.class);
            calls.plain("key", () -> "old");
            context.getBean(javax.cache.CacheManager.class).destroyCache("things");

            assertThat(calls.plain("key", () -> "new")).isEqualTo("new");
        });
    }
}
