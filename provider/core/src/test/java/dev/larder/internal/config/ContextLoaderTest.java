package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCachingProvider;
import java.util.concurrent.Callable;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;

/** An application whose classes and files only the thread's context loader sees, as under DevTools. */
class ContextLoaderTest extends Workspace {
    private static <T> T withContextLoader(ClassLoader loader, Callable<T> action) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return action.call();
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    @Test
    void defaultManagerHasTheContextLoaderAndIsTheSameOnEveryThread() throws Exception {
        write("larder.conf", "larder.caches.found {}");
        try (LarderCachingProvider provider = withContextLoader(loader, LarderCachingProvider::new)) {
            CacheManager manager = withContextLoader(loader, provider::getCacheManager);

            assertThat(manager.getClassLoader()).isSameAs(loader);
            assertThat(manager.getCacheNames()).containsExactly("found");
            assertThat(provider.getCacheManager()).isSameAs(manager);
        }
    }

    @Test
    void providerFromBeforeTheApplicationStillReadsItsFile() throws Exception {
        write("larder.conf", "larder.caches.found {}");
        try (LarderCachingProvider provider = new LarderCachingProvider()) {
            CacheManager manager = withContextLoader(loader, provider::getCacheManager);

            assertThat(manager.getCacheNames()).containsExactly("found");
        }
    }

    @Test
    void contextLoaderThatDoesNotSeeLarderIsPassedOver() throws Exception {
        try (LarderCachingProvider provider =
                withContextLoader(ClassLoader.getPlatformClassLoader(), LarderCachingProvider::new)) {
            assertThat(provider.getDefaultClassLoader()).isSameAs(LarderCachingProvider.class.getClassLoader());
        }
    }
}
