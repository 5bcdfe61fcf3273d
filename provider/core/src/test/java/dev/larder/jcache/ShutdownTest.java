package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.Ticker;
import dev.larder.testing.Beans;
import dev.larder.testing.ChildJvm;
import dev.larder.testing.Garbage;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.Caching;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;

/** What Larder leaves behind, seen in a JVM that does nothing else. */
class ShutdownTest {
    @Test
    void openCachesDoNotKeepTheJvmAlive() throws Exception {
        assertThat(ChildJvm.run(NeverCloses.class, List.of())).isEmpty();
    }

    @Test
    void closedCachesLeaveNoThreadOrBeanAndLardersOwnLoaderCanBeCollected() throws Exception {
        assertThat(ChildJvm.run(Container.class, Garbage.WITHOUT_SOFT_REFERENCES))
                .isEmpty();
    }

    private static List<Thread> larderThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("larder-"))
                .toList();
    }

    /** Gives every kind of background thread work. */
    private static Cache<String, Object> busyCache() {
        CompletableFuture<Void> expired = new CompletableFuture<>();
        RecordingListener<String, Object> listener = new RecordingListener<String, Object>().onEvent(event -> {
            if (event.type() == EventType.EXPIRED) {
                expired.complete(null);
            }
        });
        Cache<String, Object> cache = Caching.getCachingProvider()
                .getCacheManager()
                .createCache(
                        "busy",
                        new MapSource<String, Object>()
                                .with("k", new ArrayList<>(List.of(new TreeMap<>(Map.of(1, 2)), new AtomicInteger())))
                                .readThrough(new LarderConfiguration<>())
                                .setExpiry(Expiry.absolute(Duration.ofMillis(10)))
                                .setTicker(Ticker.coarse())
                                .setStatisticsEnabled(true)
                                .setManagementEnabled(true)
                                .addCacheEntryListenerConfiguration(listener.asynchronous()));
        cache.loadAll(Set.of("k"), false, null);
        cache.get("k");
        cache.invoke("other", Update.setting(new int[1]));
        expired.join();
        return cache;
    }

    static final class NeverCloses {
        private NeverCloses() {}

        public static void main(String[] arguments) {
            busyCache();
            assertThat(larderThreads()).isNotEmpty().allMatch(Thread::isDaemon);
        }
    }

    /** An application that carries Larder with it, and closes its cache but not the manager. */
    public static final class Application implements Runnable {
        @Override
        public void run() {
            busyCache().close();
        }
    }

    /** Runs the application in a throwaway loader, on a thread that outlives it. */
    static final class Container {
        private Container() {}

        public static void main(String[] arguments) throws Exception {
            Set<Thread> before = Thread.getAllStackTraces().keySet();

            WeakReference<ClassLoader> loader = deploy();

            eventually()
                    .untilAsserted(() ->
                            assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before));
            assertThat(Beans.registered()).isEmpty();
            Garbage.assertCollected(loader);
        }

        private static WeakReference<ClassLoader> deploy() throws Exception {
            List<URL> classPath = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                loader.loadClass(Application.class.getName())
                        .asSubclass(Runnable.class)
                        .getConstructor()
                        .newInstance()
                        .run();
                return new WeakReference<>(loader);
            } finally {
                Thread.currentThread().setContextClassLoader(Container.class.getClassLoader());
            }
        }
    }
}
