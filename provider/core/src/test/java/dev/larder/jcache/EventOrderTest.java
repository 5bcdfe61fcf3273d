package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.testing.Race;
import dev.larder.testing.RecordingListener.Event;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.cache.Cache;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of events under races, and the queue of an asynchronous listener. */
class EventOrderTest extends CacheTestBase {
    /** More events than any queue that is safe for a small heap holds. */
    private static final int FLOOD = 100_000;

    private Cache<String, String> heardAsynchronously() {
        return caches.create(strings().addCacheEntryListenerConfiguration(listener.asynchronous()));
    }

    /** Fails at the first event whose old value is not what the events before it left. */
    private static Map<String, String> replay(List<Event<String, String>> events) {
        Map<String, String> state = new HashMap<>();
        for (Event<String, String> event : events) {
            boolean stores = event.type() == EventType.CREATED || event.type() == EventType.UPDATED;
            String before = stores ? state.put(event.key(), event.value()) : state.remove(event.key());
            assertThat(before).as("The value before %s", event).isEqualTo(event.oldValue());
        }
        return state;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void replayingTheEventsOfRacingChangesAndExpiryGivesTheFinalState(boolean synchronous) {
        source.with("k0", "loaded").with("k1", "loaded");
        Cache<String, String> cache = caches.create(source.readThrough(strings())
                .addCacheEntryListenerConfiguration(listener.registration(synchronous))
                .setExpiry(Expiry.sliding(Duration.ofMillis(10))));

        Race.run(4, thread -> {
            Random random = new Random(thread);
            for (int step = 0; step < 15_000; step++) {
                String key = "k" + random.nextInt(6);
                String value = thread + "-" + step;
                switch (random.nextInt(10)) {
                    case 0 -> cache.put(key, value);
                    case 1 -> cache.putIfAbsent(key, value);
                    case 2 -> cache.replace(key, value);
                    case 3 -> cache.remove(key);
                    case 4 -> cache.invoke(key, Update.setting(value));
                    case 5 -> cache.putAll(Map.of(key, value, "k6", value));
                    case 6 -> cache.removeAll(Set.of(key, "k6"));
                    case 7 -> cache.getAll(Set.of(key, "k6"));
                    case 8 -> cache.get(key);
                    default -> advanceMillis(5);
                }
            }
        });

        Map<String, String> contents = Caches.contents(cache);
        eventually().untilAsserted(() -> assertThat(replay(listener.events())).isEqualTo(contents));
        advanceMillis(10);
        eventually().untilAsserted(() -> assertThat(replay(listener.events())).isEmpty());
    }

    @Test
    void slowAsynchronousListenerStopsTheWriterAndLosesNoEvent() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> gate.pass());
        AtomicInteger written = new AtomicInteger();
        Task<Void> writer = Task.run(() -> {
            while (written.get() < FLOOD) {
                cache.put("k", String.valueOf(written.incrementAndGet()));
            }
        });
        gate.awaitArrival();

        writer.awaitBlocked();
        assertThat(cache.get("k")).isNotNull();
        gate.open();
        writer.join();

        eventually().until(() -> listener.events().size() == FLOOD);
        assertThat(replay(listener.events())).containsEntry("k", String.valueOf(FLOOD));
    }

    @Test
    void writerInterruptedWhileItWaitsForAListenerReturnsAndLosesNoEvent() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> gate.pass());
        Task<Void> writer = Task.run(() -> {
            for (int step = 0; !Thread.currentThread().isInterrupted(); step++) {
                cache.put("k", String.valueOf(step));
            }
        });
        gate.awaitArrival();

        writer.awaitBlocked().interrupt();

        // The write has taken effect, so an exception would invite the caller to repeat it.
        writer.join();
        gate.open();
        eventually().untilAsserted(() -> assertThat(replay(listener.events())).isEqualTo(Caches.contents(cache)));
    }

    @Test
    void asynchronousListenerMayWriteTheKeysOfWritersThatWaitForIt() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> {
            gate.pass();
            if (event.value().equals("0")) {
                cache.put("k", "from the listener");
            }
        });
        Task<Void> writer = Task.run(() -> Caches.range(FLOOD).forEach(step -> cache.put("k", step.toString())));
        gate.awaitArrival();
        writer.awaitBlocked();

        gate.open();
        writer.join();

        eventually().until(() -> listener.events().size() == FLOOD + 1);
        assertThat(replay(listener.events())).isEqualTo(Caches.contents(cache));
    }

    @Test
    void asynchronousListenerMayWaitForAKeyWhoseProcessorFillsItsQueue() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> {
            if (event.value().equals("0")) {
                cache.put("held", "from the listener");
            }
        });

        Task.run(() -> cache.invoke("held", (entry, arguments) -> {
                    Caches.range(FLOOD).forEach(step -> cache.put("k", step.toString()));
                    return null;
                }))
                .join();

        eventually().until(() -> listener.events().size() == FLOOD + 1);
    }

    @Test
    void closeReleasesAWriterThatWaitsForAnAsynchronousListener() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> gate.pass());
        Task<Void> writer = Task.run(() -> Caches.range(FLOOD).forEach(step -> cache.put("k", "v")));
        gate.awaitArrival();
        writer.awaitBlocked();

        Task<Void> closing = Task.run(cache::close);

        eventually().until(writer::isDone);
        gate.open();
        closing.join();
        eventually().until(() -> listener.closes() == 1);
    }

    @Test
    void asynchronousListenersFailuresAreLoggedAndStopNothing() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> {
            if (event.key().equals("error")) {
                throw new LinkageError("planned");
            }
            Thread.currentThread().interrupt();
            throw failure;
        });

        List.of("exception", "error", "a", "b").forEach(key -> cache.put(key, "v"));

        eventually().until(() -> listener.events().size() == 4);
        eventually().untilAsserted(() -> assertThat(log.entries()).anyMatch(entry -> entry.contains(cache.getName())));
    }

    @Test
    void asynchronousListenerMayCloseItsCache() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> cache.close());

        cache.put("k", "v");

        eventually().until(() -> cache.isClosed() && listener.closes() == 1);
    }

    @Test
    void asynchronousListenerBlockedOnOneKeyStillHearsOfOthers() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> {
            if (event.key().equals("blocked")) {
                gate.pass();
            }
        });
        cache.put("blocked", "first");
        cache.put("blocked", "second");

        Task.run(() -> Caches.range(FLOOD).forEach(step -> cache.put("k", step.toString())))
                .join();

        eventually().until(() -> listener.events().size() == FLOOD + 1);
        gate.open();
        eventually().untilAsserted(() -> assertThat(replay(listener.events())).isEqualTo(Caches.contents(cache)));
    }

    /** The listener takes longer over each event than the queue waits before it looks for a stuck one. */
    @Test
    void closeWaitsForASlowListenerThatKeepsGoing() {
        Cache<String, String> cache = heardAsynchronously();
        listener.onEvent(event -> LockSupport.parkNanos(Duration.ofMillis(250).toNanos()));
        Caches.range(10).forEach(step -> cache.put("k", "v"));

        cache.close();

        assertThat(listener.events()).hasSize(10);
    }
}
