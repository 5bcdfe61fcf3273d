package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.EntryProcessorResult;
import org.junit.jupiter.api.Test;

class ProcessorTest extends CacheTestBase {
    private final EntryProcessor<String, String, String> append = (entry, arguments) -> {
        entry.setValue(entry.getValue() + "+");
        return entry.getValue();
    };

    @Test
    void expiredEntryIsLoadedAgainOnce() {
        source.with("k", "v");
        Cache<String, String> cache =
                caches.create(source.readThrough(strings()).setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
        cache.invoke("k", append);
        advanceMillis(1000);

        cache.invoke("k", append);
        cache.invoke("k", append);
        cache.invoke("k", append);

        assertThat(cache.get("k")).isEqualTo("v+++");
        assertThat(source.calls()).containsExactly("load", "load");
    }

    @Test
    void loadThenSetCallsTheWriterOnceWithTheNewValue() {
        source.with("k", "v");
        Cache<String, String> cache = caches.create(source.readAndWriteThrough(strings()));

        cache.invoke("k", append);

        assertThat(source.calls()).containsExactly("load", "write");
        assertThat(source.data()).containsEntry("k", "v+");
    }

    @Test
    void racingProcessorsRunOnceEachAndLoseNoUpdate() {
        Cache<String, Integer> cache = caches.create();
        AtomicInteger runs = new AtomicInteger();

        Race.run(4, thread -> {
            for (int step = 0; step < 250; step++) {
                cache.invoke("k", (entry, arguments) -> {
                    runs.incrementAndGet();
                    Race.giveWay();
                    return Caches.<String>increment().process(entry);
                });
            }
        });

        assertThat(cache.get("k")).isEqualTo(1000);
        assertThat(runs).hasValue(1000);
    }

    @Test
    void processorThatSetsAndThenThrowsChangesNothing() {
        Cache<String, String> cache = caches.create(source.writeThrough(listened()));
        cache.put("present", "old");

        for (String key : Set.of("present", "absent")) {
            assertThatThrownBy(() -> cache.invoke(key, (entry, arguments) -> {
                        entry.setValue("new");
                        throw failure;
                    }))
                    .isInstanceOf(EntryProcessorException.class)
                    .hasCause(failure);
        }

        assertThat(Caches.contents(cache)).isEqualTo(Map.of("present", "old"));
        assertThat(source.calls()).hasSize(1);
        assertThat(listener.events()).hasSize(1);
    }

    @Test
    void entryProcessorExceptionIsNotWrappedAgain() {
        Cache<String, String> cache = caches.create();
        EntryProcessorException thrown = new EntryProcessorException(failure);

        assertThatThrownBy(() -> cache.invoke("k", (entry, arguments) -> {
                    throw thrown;
                }))
                .isSameAs(thrown);
    }

    @Test
    void processorHoldsItsEntryThroughout() {
        Cache<String, String> cache = caches.create();
        cache.put("k", "v");
        Task<String> processor = Task.call(() -> cache.invoke("k", (entry, arguments) -> {
            gate.pass();
            return append.process(entry);
        }));
        gate.awaitArrival();

        Task<String> removal = Task.call(() -> cache.getAndRemove("k")).awaitBlocked();
        gate.open();

        assertThat(processor.join()).isEqualTo("v+");
        assertThat(removal.join()).isEqualTo("v+");
    }

    @Test
    void slowProcessorsValueLivesItsFullTimeFromTheCommit() {
        Cache<String, String> cache = caches.create(strings().setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
        cache.put("k", "v");

        cache.invoke("k", (entry, arguments) -> {
            String old = entry.getValue();
            advanceMillis(5000);
            entry.setValue(old + "+");
            return null;
        });
        advanceMillis(999);

        assertThat(cache.get("k")).isEqualTo("v+");
    }

    @Test
    void readOfAnEntryWhoseDeadlinePassesUnderAProcessorWaitsForTheOutcome() {
        Cache<String, String> cache = caches.create(strings().setExpiry(Expiry.sliding(Duration.ofSeconds(1))));
        cache.put("k", "v");

        Task<Boolean> meanwhile = cache.invoke("k", (entry, arguments) -> {
            entry.getValue();
            advanceMillis(5000);
            return Task.call(() -> cache.containsKey("k")).awaitBlocked();
        });

        assertThat(meanwhile.join()).isEqualTo(cache.containsKey("k"));
    }

    @Test
    void invokeAllKeepsEachFailureForItsKeyAndLeavesOutNullResults() {
        Cache<String, String> cache = caches.create();

        Map<String, EntryProcessorResult<String>> results =
                cache.invokeAll(Set.of("fails", "null", "works"), (entry, arguments) -> {
                    entry.setValue("v");
                    if (entry.getKey().equals("fails")) {
                        throw failure;
                    }
                    return entry.getKey().equals("null") ? null : "result";
                });

        assertThat(results).containsOnlyKeys("fails", "works");
        assertThat(results.get("works").get()).isEqualTo("result");
        assertThatThrownBy(results.get("fails")::get)
                .isInstanceOf(EntryProcessorException.class)
                .hasCause(failure);
        assertThat(Caches.contents(cache)).containsOnlyKeys("null", "works");
    }

    @Test
    void cacheTypedForArraysKeepsStateThroughInvoke() {
        Cache<String, byte[]> cache =
                caches.create(caches.<String, byte[]>configuration().setTypes(String.class, byte[].class));

        cache.invoke("k", Update.setting(new byte[] {1}));

        assertThat(Read.INVOKE.apply(cache, "k")).containsExactly(1);
    }
}
