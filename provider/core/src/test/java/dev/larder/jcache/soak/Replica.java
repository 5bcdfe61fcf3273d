package dev.larder.jcache.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.RecordingListener;
import dev.larder.testing.RecordingListener.Event;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.cache.Cache;
import javax.cache.event.EventType;

/** A cache's contents, rebuilt from its events. Each event's old value must be what the earlier ones left. */
final class Replica {
    private final Map<Integer, Long> contents = new ConcurrentHashMap<>();
    private final RecordingListener<Integer, Long> listener = new RecordingListener<>();
    private final AtomicReference<String> firstFault = new AtomicReference<>();

    Replica(Cache<Integer, Long> cache, boolean synchronous) {
        cache.registerCacheEntryListener(listener.onEvent(this::apply).registration(synchronous));
    }

    void assertHolds(Map<Integer, Long> expected) {
        assertThat(firstFault.get()).as("An event out of order").isNull();
        assertThat(contents).as("Replayed events").isEqualTo(expected);
    }

    private void apply(Event<Integer, Long> event) {
        listener.forget();
        boolean stores = event.type() == EventType.CREATED || event.type() == EventType.UPDATED;
        Long before = stores ? contents.put(event.key(), event.value()) : contents.remove(event.key());
        if (!Objects.equals(before, event.oldValue())) {
            firstFault.compareAndSet(null, event + " after the value " + before);
        }
    }
}
