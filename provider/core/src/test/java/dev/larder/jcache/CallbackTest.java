package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.LarderConfiguration;
import dev.larder.testing.Task;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.expiry.Duration;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Users' code that blocks, fails, or calls the cache that called it. */
class CallbackTest extends CacheTestBase {
    private static final String KEY = "Aa";
    private static final String SAME_HASH = "BB";

    enum Callback {
        LOADER,
        BULK_LOADER,
        WRITER,
        BULK_WRITER,
        PROCESSOR,
        LISTENER,
        WEIGHER,
        CREATION_POLICY,
        ACCESS_POLICY
    }

    private final AtomicReference<Runnable> nextCall = new AtomicReference<>();
    private Cache<String, String> cache;

    private void runNextCall(Object ignored) {
        Runnable body = nextCall.getAndSet(null);
        if (body != null) {
            body.run();
        }
    }

    /** Creates the cache, and starts an operation on {@link #KEY} in which the callback runs the body once. */
    private Task<Void> start(Callback callback, Runnable body) {
        LarderConfiguration<String, String> configuration = strings().setMaxEntries(100);
        ScriptedPolicy policy = new ScriptedPolicy(Duration.ONE_DAY, Duration.ONE_DAY, null).onCall(this::runNextCall);
        switch (callback) {
            case LOADER, BULK_LOADER ->
                source.with(KEY, "v").onLoad(this::runNextCall).readThrough(configuration);
            case WRITER, BULK_WRITER -> source.onChange(this::runNextCall).writeThrough(configuration);
            case LISTENER ->
                configuration.addCacheEntryListenerConfiguration(
                        listener.onEvent(this::runNextCall).synchronous());
            case WEIGHER ->
                configuration.setMaxBytes(1000).setWeigher((key, value) -> {
                    runNextCall(key);
                    return 1;
                });
            case CREATION_POLICY, ACCESS_POLICY -> configuration.setExpiryPolicyFactory(() -> policy);
            case PROCESSOR -> {}
        }
        cache = caches.create(configuration);
        if (callback == Callback.ACCESS_POLICY) {
            cache.put(KEY, "v");
        }
        nextCall.set(body);
        return Task.run(() -> {
            switch (callback) {
                case LOADER, ACCESS_POLICY -> cache.get(KEY);
                case BULK_LOADER -> cache.getAll(Set.of(KEY));
                case WRITER, LISTENER, WEIGHER, CREATION_POLICY -> cache.put(KEY, "v");
                case BULK_WRITER -> cache.putAll(Map.of(KEY, "v"));
                case PROCESSOR ->
                    cache.invoke(KEY, (entry, arguments) -> {
                        runNextCall(entry);
                        entry.setValue("v");
                        return null;
                    });
            }
        });
    }

    /** Uses a key with the same hash in every way, and enough others to make the table grow and the cache evict. */
    private void useOtherKeys() {
        for (Update update : Update.values()) {
            cache.put(SAME_HASH, "old");
            update.apply(cache, SAME_HASH, "old", "new");
            assertThat(cache.get(SAME_HASH)).isEqualTo("new");
            assertThat(cache.remove(SAME_HASH)).isTrue();
        }
        Caches.range(300).forEach(key -> cache.put("k" + key, "v"));
        assertThat(Caches.contents(cache)).containsKey("k299").hasSizeLessThanOrEqualTo(101);
    }

    private void assertKeyIsUsable() {
        Task.run(() -> {
                    cache.put(KEY, "again");
                    assertThat(cache.getAndRemove(KEY)).isEqualTo("again");
                    cache.get(KEY);
                })
                .join();
    }

    @ParameterizedTest
    @EnumSource
    void blockedCallbackHoldsUpNoOtherKey(Callback callback) {
        Task<Void> blocked = start(callback, gate::pass);
        gate.awaitArrival();

        Task.run(this::useOtherKeys).join();

        gate.open();
        blocked.join();
        assertKeyIsUsable();
    }

    @ParameterizedTest
    @EnumSource
    void callbackMayUseOtherKeys(Callback callback) {
        start(callback, this::useOtherKeys).join();

        assertThat(cache.containsKey("k299")).isTrue();
        assertKeyIsUsable();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"LOADER", "BULK_LOADER"})
    void callbackMayReadItsOwnKey(Callback callback) {
        List<Boolean> answers = new CopyOnWriteArrayList<>();

        start(callback, () -> {
                    answers.add(cache.containsKey(KEY));
                    Stream.of(Read.GET, Read.GET_ALL, Read.ITERATOR)
                            .forEach(read -> answers.add(read.apply(cache, KEY) != null));
                })
                .join();

        assertThat(answers)
                .hasSize(4)
                .containsOnly(callback == Callback.LISTENER || callback == Callback.ACCESS_POLICY);
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITER", "BULK_WRITER", "PROCESSOR", "LISTENER"})
    void callbackThatWritesItsOwnKeyGetsAClearError(Callback callback) {
        List<Throwable> errors = new CopyOnWriteArrayList<>();

        start(callback, () -> {
                    errors.add(catchThrowable(() -> cache.put(KEY, "inner")));
                    errors.add(catchThrowable(() -> cache.remove(KEY)));
                    errors.add(catchThrowable(() -> cache.putAll(Map.of(KEY, "inner", SAME_HASH, "inner"))));
                    errors.add(catchThrowable(() -> cache.invoke(KEY, Update.setting("inner"))));
                })
                .join();

        assertThat(errors)
                .hasSize(4)
                .allSatisfy(error -> assertThat(error)
                        .isInstanceOf(CacheException.class)
                        .hasMessageContaining(cache.getName())
                        .hasMessageNotContaining(KEY));
        assertThat(cache.get(KEY)).isEqualTo("v");
        Task.run(this::useOtherKeys).join();
    }

    @ParameterizedTest
    @EnumSource
    void noWayOfReenteringTheOwnKeyHangs(Callback callback) {
        List<Throwable> errors = new CopyOnWriteArrayList<>();

        start(
                        callback,
                        () -> Stream.<Runnable>of(
                                        () -> cache.get(KEY),
                                        () -> cache.getAll(Set.of(KEY)),
                                        () -> cache.put(KEY, "inner"),
                                        cache::removeAll,
                                        cache::clear)
                                .map(call -> catchThrowable(call::run))
                                .filter(Objects::nonNull)
                                .forEach(errors::add))
                .join();

        assertThat(errors).allMatch(CacheException.class::isInstance);
        assertKeyIsUsable();
    }

    @Test
    void callbackMayReadItsOwnAbsentKeyThroughTheLoader() {
        cache = caches.create(source.with(KEY, "loaded").readThrough(listened()));
        List<String> answers = new CopyOnWriteArrayList<>();

        cache.invoke(KEY, (entry, arguments) -> answers.add(cache.get(KEY)));
        cache.put(KEY, "v");
        listener.onEvent(event -> answers.add(cache.getAll(Set.of(KEY)).get(KEY)));
        cache.remove(KEY);

        assertThat(answers).containsExactly("loaded", "loaded");
    }

    @Test
    void getAllThatWaitsForABlockedKeyHoldsUpNoReaderOfItsOtherKeys() {
        cache = caches.create(source.with("a", "v").with("b", "v").readThrough(strings()));
        Task<Object> processor = Task.call(() -> cache.invoke("a", (entry, arguments) -> {
            gate.pass();
            return null;
        }));
        gate.awaitArrival();
        Task<Map<String, String>> bulk = Task.call(() -> cache.getAll(new LinkedHashSet<>(List.of("a", "b"))));
        Task.eventually().until(() -> source.loadedKeys().contains("b"));

        assertThat(Task.call(() -> cache.get("b")).join()).isEqualTo("v");

        gate.open();
        processor.join();
        assertThat(bulk.join()).hasSize(2);
    }

    @Test
    void putAllThatWaitsForABlockedKeyHoldsUpNoWriterOfItsOtherKeys() {
        Task<Void> blocked = start(Callback.WRITER, gate::pass);
        gate.awaitArrival();
        Task<Void> bulk = Task.run(() -> cache.putAll(Map.of("a", "v", KEY, "v", SAME_HASH, "v")))
                .awaitBlocked();

        Task.run(() -> cache.putAll(Map.of("a", "v", SAME_HASH, "v"))).join();

        gate.open();
        blocked.join();
        bulk.join();
    }

    @Test
    void loaderThatReadsItsOwnKeyFailsInsteadOfWaitingForItself() {
        Task<Void> loading = start(Callback.LOADER, () -> cache.get(KEY));

        assertThatThrownBy(loading::join)
                .isInstanceOf(CacheLoaderException.class)
                .rootCause()
                .hasMessageContaining(cache.getName());
    }

    @ParameterizedTest
    @EnumSource
    void keyIsUsableAfterAnError(Callback callback) {
        Task<Void> failing = start(callback, () -> {
            throw new LinkageError("planned");
        });

        assertThatThrownBy(failing::join).hasStackTraceContaining("planned");
        assertKeyIsUsable();
    }

    @ParameterizedTest
    @EnumSource
    void keyIsUsableAfterItsCallbackWasInterrupted(Callback callback) {
        Task<Void> blocked = start(callback, gate::pass);
        gate.awaitArrival();

        blocked.interrupt();

        Task.eventually().until(blocked::isDone);
        assertKeyIsUsable();
    }

    @Test
    void interruptEndsAWaitForAKeyKeepsTheFlagAndLetsOtherWaitersThrough() {
        Task<Void> holder = start(Callback.PROCESSOR, gate::pass);
        gate.awaitArrival();
        Task<Boolean> interrupted = Task.call(() -> {
                    assertThatThrownBy(() -> cache.put(KEY, "never")).isInstanceOf(CacheException.class);
                    return Thread.currentThread().isInterrupted();
                })
                .awaitBlocked();
        Task<String> patient = Task.call(() -> cache.getAndPut(KEY, "last")).awaitBlocked();

        interrupted.interrupt();
        assertThat(interrupted.join()).isTrue();
        gate.open();

        holder.join();
        assertThat(patient.join()).isEqualTo("v");
    }

    @Test
    void interruptedThreadMayUseAFreeKey() {
        cache = caches.create(source.readAndWriteThrough(listened()).setMaxEntries(100));

        boolean stillInterrupted = Task.call(() -> {
                    Thread.currentThread().interrupt();
                    useOtherKeys();
                    cache.get(KEY);
                    return Thread.currentThread().isInterrupted();
                })
                .join();

        assertThat(stillInterrupted).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITER", "BULK_WRITER", "PROCESSOR", "LISTENER"})
    void callbacksThatWaitForEachOtherEndInAnErrorEvenAcrossCaches(Callback callback) {
        Cache<String, String> other = caches.create();
        Task<Void> first = start(callback, () -> {
            gate.pass();
            other.put("x", "v");
        });
        gate.awaitArrival();
        Task<String> second = Task.call(() -> other.invoke("x", (entry, arguments) -> cache.getAndPut(KEY, "crossed")))
                .awaitBlocked();

        gate.open();

        assertSomeFailWithCacheException(first, second);
        assertKeyIsUsable();
    }

    @Test
    void loadersThatWaitForEachOtherLoadForThemselves() {
        Task<Void> first = start(Callback.LOADER, () -> {
            gate.pass();
            cache.get(SAME_HASH);
        });
        gate.awaitArrival();
        nextCall.set(() -> cache.get(KEY));
        Task<String> second = Task.call(() -> cache.get(SAME_HASH)).awaitBlocked();

        gate.open();

        first.join();
        second.join();
        assertKeyIsUsable();
    }

    private static void assertSomeFailWithCacheException(Task<?>... tasks) {
        assertThat(Stream.of(tasks).map(task -> catchThrowable(task::join)).filter(Objects::nonNull))
                .isNotEmpty()
                .allMatch(CacheException.class::isInstance);
    }
}
