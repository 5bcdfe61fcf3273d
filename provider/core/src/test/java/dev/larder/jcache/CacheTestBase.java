package dev.larder.jcache;

import dev.larder.LarderConfiguration;
import dev.larder.testing.Gate;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.TestCaches;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The parts that most tests of the standard API use. A test that hangs fails instead of stopping the build. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class CacheTestBase {
    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    final MapSource<String, String> source = new MapSource<>();
    final RecordingListener<String, String> listener = new RecordingListener<>();
    final Gate gate = new Gate();
    final RuntimeException failure = new UnsupportedOperationException("planned failure");

    @AfterEach
    void releaseCallbacks() {
        gate.open();
    }

    /** JCache's defaults for Strings, on the fake ticker. */
    LarderConfiguration<String, String> strings() {
        return caches.configuration();
    }

    /** As {@link #strings}, with {@link #listener} registered synchronously. */
    LarderConfiguration<String, String> listened() {
        return strings().addCacheEntryListenerConfiguration(listener.synchronous());
    }

    void advanceMillis(long millis) {
        caches.ticker().advance(Duration.ofMillis(millis));
    }

    /** A hook that throws {@link #failure}. */
    void fail(Object ignored) {
        throw failure;
    }
}
