package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.ChildJvm;
import dev.larder.testing.Garbage;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and values whose classes come from an application's own class loader. */
class ClassLoaderTest extends CacheTestBase {
    /** Its methods are spelt out because JDK 17 keeps the class of a record whose generated equals has run. */
    public record Shared(int id) implements Serializable {
        @Override
        public boolean equals(Object other) {
            return other instanceof Shared that && id == that.id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    public static final class Plain implements Serializable {
        private static final long serialVersionUID = 1L;

        public int id;

        public Plain(int id) {
            this.id = id;
        }
    }

    public static final class Customised implements Serializable {
        private static final long serialVersionUID = 1L;

        public int id;

        public Customised(int id) {
            this.id = id;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
        }
    }

    /** Defines its own copies of this test's classes. */
    private static final class ApplicationLoader extends ClassLoader {
        ApplicationLoader() {
            super(ClassLoaderTest.class.getClassLoader());
        }

        Object instanceOf(Class<?> original) throws ReflectiveOperationException {
            Constructor<?> constructor = loadClass(original.getName()).getConstructor(int.class);
            return constructor.newInstance(7);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(ClassLoaderTest.class.getName())) {
                return super.loadClass(name, resolve);
            }
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Shared.class, Plain.class, Customised.class})
    void copiesHaveTheClassesOfTheManagersLoader(Class<?> type) throws Exception {
        ApplicationLoader loader = new ApplicationLoader();
        Object key = loader.instanceOf(Shared.class);
        Object value = loader.instanceOf(type);
        assertThat(value.getClass()).isNotSameAs(type);

        try (CacheManager manager = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), loader)) {
            Cache<Object, Object> cache = manager.createCache("c", caches.configuration());
            cache.put(key, value);

            assertThat(cache.get(key)).hasSameClassAs(value);
            Cache.Entry<Object, Object> entry = cache.iterator().next();
            assertThat(entry.getKey()).hasSameClassAs(key);
            assertThat(entry.getValue()).hasSameClassAs(value);
        }
    }

    @Test
    void closedManagerLeavesItsLoaderFreeThoughOtherCachesStayOpen() throws Exception {
        assertThat(ChildJvm.run(Container.class, Garbage.WITHOUT_SOFT_REFERENCES))
                .isEmpty();
    }

    static final class Container {
        private Container() {}

        public static void main(String[] arguments) throws Exception {
            Garbage.assertCollected(runApplication(() -> Caching.getCachingProvider()
                    .getCacheManager()
                    .createCache("neighbour", new LarderConfiguration<>())));
        }
    }

    /** Uses every background thread with the application's loader as the context loader, as a web container does. */
    private static WeakReference<ClassLoader> runApplication(Runnable neighbour) throws Exception {
        ApplicationLoader loader = new ApplicationLoader();
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), loader)) {
            LarderConfiguration<Object, Object> configuration = new LarderConfiguration<>();
            MapSource<Object, Object> objects = new MapSource<>();
            objects.readThrough(configuration)
                    .setStatisticsEnabled(true)
                    .setManagementEnabled(true)
                    .addCacheEntryListenerConfiguration(new RecordingListener<Object, Object>().asynchronous());
            Object key = loader.instanceOf(Shared.class);
            objects.with(key, new ArrayList<>(List.of(loader.instanceOf(Plain.class))));
            thread.setContextClassLoader(loader);

            Cache<Object, Object> cache = manager.createCache("c", configuration);
            cache.loadAll(Set.of(key), false, null);
            cache.get(key);
            cache.invoke(key, Update.setting(loader.instanceOf(Customised.class)));
            cache.get(key);

            thread.setContextClassLoader(original);
            neighbour.run();
        } finally {
            thread.setContextClassLoader(original);
        }
        return new WeakReference<>(loader);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void listenerOnABackgroundThreadFindsTheManagersLoaderThere(boolean synchronous) {
        List<ClassLoader> loaders = new CopyOnWriteArrayList<>();
        LarderCache<String, String> cache = caches.create();
        cache.put("k", "v", Duration.ofMillis(1));
        listener.onEvent(event -> loaders.add(Thread.currentThread().getContextClassLoader()));
        cache.registerCacheEntryListener(listener.registration(synchronous));

        advanceMillis(1);

        Task.eventually().until(() -> !loaders.isEmpty());
        assertThat(loaders).containsExactly(caches.manager().getClassLoader());
    }
}
