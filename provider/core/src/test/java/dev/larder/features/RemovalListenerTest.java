package dev.larder.features;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderConfiguration;
import dev.larder.RequestOptions;
import dev.larder.testing.Gate;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RemovalListenerTest extends FeatureFixture {
    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private final List<String> heard = new CopyOnWriteArrayList<>();

    private LarderConfiguration<String, String> listened() {
        return plain().setRemovalListener((key, value, cause) -> heard.add(cause + " " + key + "=" + value));
    }

    @Test
    void hearsEachCauseOnceAndInOrder() {
        var cache = caches.create(listened().setMaxEntries(1));

        cache.put("k", "1");
        cache.put("k", "2");
        cache.remove("k");
        cache.put("k", "3", ofSeconds(1));
        advance(ofSeconds(1));
        cache.put("k", "4");
        cache.removeAll();
        cache.put("k", "5");
        cache.clear();
        cache.put("k", "6");
        cache.put("other", "7");
        cache.close();

        assertThat(heard)
                .containsExactly(
                        "REPLACED k=1",
                        "REMOVED k=2",
                        "EXPIRED k=3",
                        "REMOVED k=4",
                        "CLEARED k=5",
                        "EVICTED k=6",
                        "CLEARED other=7");
    }

    @Test
    void cleanUpExpiresWhatIsDueAndWaitsForAllListeners() {
        var cache = caches.create(listened());
        RecordingListener<String, String> asynchronous = new RecordingListener<>();
        cache.registerCacheEntryListener(asynchronous.asynchronous());
        cache.put("k", "v", ofSeconds(1));
        advance(ofSeconds(1));

        cache.cleanUp();

        assertThat(heard).containsExactly("EXPIRED k=v");
        assertThat(asynchronous.types()).containsExactly(EventType.CREATED, EventType.EXPIRED);
        assertThat(cache.metrics().entries()).isZero();
    }

    @Test
    void sameObjectPagesAndMarksAreNoRemovals() {
        var cache = caches.create(listened().setStoreByValue(false).setNotFoundTimeout(ofSeconds(1)));
        String value = "v";
        cache.put("k", value);

        cache.put("k", value);
        cache.get("k", Duration.ZERO);
        cache.with(youngerThan(Duration.ZERO)).get("k", key -> value);
        cache.get("absent", key -> null);
        cache.with(RequestOptions.defaults()).page(NAMES, null, rows);
        cache.close();

        assertThat(heard).containsExactly("CLEARED k=v");
    }

    @Test
    void loadedValueThatIsKeptOutCountsAsReplaced() {
        var cache = caches.create(listened());
        cache.lock("locked", LEASE, Duration.ZERO);

        cache.get("written", key -> {
            cache.put(key, "new");
            return "loaded";
        });
        cache.get("locked", key -> "loaded");
        cache.async()
                .get("removed", key -> {
                    cache.remove(key);
                    return completedFuture("loaded");
                })
                .join();
        cache.cleanUp();

        assertThat(heard)
                .containsExactlyInAnyOrder(
                        "REPLACED written=loaded", "REPLACED locked=loaded", "REPLACED removed=loaded");
    }

    @Test
    void valueThatIsNeverKeptIsHeardOfToo() {
        var cache = caches.create(listened()
                .setMaxBytes(5)
                .setWeigher((key, value) -> value.length())
                .setEntryTimeout((key, value) -> key.equals("dead") ? Duration.ZERO : null));

        cache.put("large", "123456");
        cache.put("dead", "1");
        cache.cleanUp();

        assertThat(heard).containsExactlyInAnyOrder("EVICTED large=123456", "EXPIRED dead=1");
    }

    @Test
    void valueThatIsWrittenWhileTheCacheClosesIsHeardOf() {
        var cache = caches.create(listened());

        cache.invoke("k", (entry, arguments) -> {
            Task.run(cache::close).join();
            entry.setValue("v");
            return null;
        });

        eventually().untilAsserted(() -> assertThat(heard).containsExactly("CLEARED k=v"));
    }

    @Test
    void listenerThatThrowsOrHangsHoldsUpNoOtherKey() {
        Gate gate = new Gate();
        var cache = caches.create(plain().setRemovalListener((key, value, cause) -> {
            switch (key) {
                case "hangs" -> gate.pass();
                case "throws" -> throw new IllegalStateException();
                default -> heard.add(key);
            }
        }));

        for (String key : List.of("hangs", "throws", "works")) {
            cache.put(key, "v");
            cache.remove(key);
        }

        eventually().untilAsserted(() -> assertThat(heard).containsExactly("works"));
        gate.open();
        cache.cleanUp();
        assertThat(log.entries()).anyMatch(message -> message.contains("removal listener"));
    }

    @Test
    void valueThatAProcessorLoadsIsHeardOfOnceWhateverBecomesOfIt() {
        source.with("kept", "1").with("same", "2").with("replaced", "3").with("failed", "4");
        var cache = caches.create(source.readThrough(listened().setStoreByValue(false)));

        cache.invokeAll(source.data().keySet(), (entry, arguments) -> {
            String loaded = entry.getValue();
            switch (entry.getKey()) {
                case "same" -> entry.setValue(loaded);
                case "replaced" -> entry.setValue("new");
                case "failed" -> throw new IllegalStateException();
                default -> {}
            }
            return null;
        });
        cache.close();

        assertThat(heard)
                .containsExactlyInAnyOrder(
                        "CLEARED kept=1",
                        "CLEARED same=2",
                        "REPLACED replaced=3",
                        "CLEARED replaced=new",
                        "REPLACED failed=4");
    }
}
