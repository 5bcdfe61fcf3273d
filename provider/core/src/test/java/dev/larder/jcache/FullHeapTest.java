package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.testing.ChildJvm;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.Caching;
import javax.cache.event.EventType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application fills the heap for a moment, while Larder's threads have work. */
class FullHeapTest {
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void entriesExpireInTheBackgroundAndListenersHearOfItAfterwards(String collector) throws Exception {
        assertThat(ChildJvm.run(FillsTheHeap.class, List.of("-Xmx24m", collector)))
                .contains("heard")
                .doesNotContain("in thread \"larder");
    }

    static final class FillsTheHeap {
        private static Object[] chain;

        private FillsTheHeap() {}

        public static void main(String[] arguments) throws InterruptedException {
            CountDownLatch before = new CountDownLatch(1);
            CountDownLatch after = new CountDownLatch(1);
            RecordingListener<String, String> listener = new RecordingListener<String, String>().onEvent(event -> {
                if (event.type() == EventType.EXPIRED && !event.key().startsWith("during")) {
                    (event.key().equals("before") ? before : after).countDown();
                }
            });
            Cache<String, String> cache = Caching.getCachingProvider()
                    .getCacheManager()
                    .createCache(
                            "full",
                            new LarderConfiguration<String, String>()
                                    .setMaxEntries(1000)
                                    .setExpiry(Expiry.absolute(Duration.ofMillis(200)))
                                    .addCacheEntryListenerConfiguration(listener.asynchronous()));
            // This also links the test's own code, which could not be done later.
            cache.put("before", "v");
            before.await();
            for (int entry = 0; entry < 20; entry++) {
                cache.put("during" + entry, "v");
            }

            keepHeapFull(700);

            cache.put("after", "v");
            System.out.println(after.await(1, TimeUnit.MINUTES) ? "heard" : "silence");
        }

        private static void keepHeapFull(long millis) throws InterruptedException {
            Thread.sleep(1);
            for (int size = 1 << 16; size > 0; size /= 16) {
                try {
                    while (true) {
                        Object[] link = new Object[size];
                        link[0] = chain;
                        chain = link;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller arrays fill what is left.
                }
            }
            Thread.sleep(millis);
            chain = null;
        }
    }
}
