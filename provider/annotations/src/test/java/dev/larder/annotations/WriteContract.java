package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code @CachePut}, {@code @CacheRemove} and {@code @CacheRemoveAll}. */
abstract class WriteContract extends Contract {
    private Store store;

    WriteContract(Function<Class<?>[], Application> container) {
        super(container, Store.class, Puts.class, Removes.class, RemovesAll.class);
    }

    @BeforeEach
    void cacheOneEntry() {
        store = application.get(Store.class);
        store.find("a");
    }

    @Test
    void putStoresItsValueUnderTheOtherParameters() {
        store.save("new", "b");
        assertThat(store.find("b")).isEqualTo("new");
    }

    @Test
    void putOfNullDropsTheOldValue() {
        store.save(null, "a");
        assertThat(store.find("a")).isEqualTo("a#2");
    }

    @Test
    void putWithoutACacheNameUsesTheDefaultName() {
        store.saveUnnamed("a", 7);
        assertThat(valuesIn(Store.class.getName() + ".saveUnnamed(java.lang.String,int)"))
                .containsExactly(7);
    }

    @Test
    void removeDropsItsKeyAlone() throws Exception {
        store.find("b");
        application.get(Removes.class).after("a", "", () -> null);
        assertThat(valuesIn("written")).containsExactly("b#2");
    }

    @Test
    void removeAllDropsEveryKey() throws Exception {
        store.find("b");
        application.get(RemovesAll.class).after("c", "", () -> null);
        assertThat(valuesIn("written")).isEmpty();
    }

    @Test
    void failedWriteReachesTheCallerUnlessTheMethodThrewFirst() {
        Puts puts = application.get(Puts.class);
        Object unserializable = new Object();
        assertThatThrownBy(() -> puts.after("a", unserializable, () -> null)).isInstanceOf(RuntimeException.class);

        IOException thrown = new IOException();
        assertThatThrownBy(() -> puts.included("a", unserializable, throwing(thrown)))
                .isSameAs(thrown);
        assertThat(thrown.getSuppressed()).hasSize(1);
    }

    static Stream<Class<? extends Writes>> writers() {
        return Stream.of(Puts.class, Removes.class, RemovesAll.class);
    }

    @ParameterizedTest
    @MethodSource("writers")
    void writeFollowsTheMethodByDefault(Class<? extends Writes> type) throws Exception {
        assertThat(application.get(type).after("a", "new", this::written)).isEqualTo(false);
        assertThat(written()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("writers")
    void writePrecedesTheMethodWhenAskedTo(Class<? extends Writes> type) throws Exception {
        assertThat(application.get(type).before("a", "new", this::written)).isEqualTo(true);
    }

    @ParameterizedTest
    @MethodSource("writers")
    void listsDecideWhichExceptionsStillWrite(Class<? extends Writes> type) {
        Writes bean = application.get(type);
        assertThat(writesDespite(bean::after, new IOException())).isFalse();
        assertThat(writesDespite(bean::before, new IOException())).isTrue();
        assertThat(writesDespite(bean::included, new EOFException())).isTrue();
        assertThat(writesDespite(bean::included, new IllegalStateException())).isFalse();
        assertThat(writesDespite(bean::excluded, new EOFException())).isFalse();
        assertThat(writesDespite(bean::excluded, new IllegalStateException())).isTrue();
        assertThat(writesDespite(bean::both, new EOFException())).isTrue();
        assertThat(writesDespite(bean::both, new FileNotFoundException())).isFalse();
        assertThat(writesDespite(bean::both, new IllegalStateException())).isFalse();
    }

    private boolean writesDespite(Write write, Exception thrown) {
        store.save("a#1", "a");
        assertThatThrownBy(() -> write.call("a", "new", throwing(thrown))).isSameAs(thrown);
        return written();
    }

    private boolean written() {
        return !valuesIn("written").contains("a#1");
    }

    private static Callable<Object> throwing(Exception thrown) {
        return () -> {
            throw thrown;
        };
    }

    public static class Store extends Counting {
        @CacheResult(cacheName = "written")
        public String find(String id) {
            return answer(id);
        }

        @CachePut(cacheName = "written")
        public void save(@CacheValue String value, String id) {}

        @CachePut
        public void saveUnnamed(String id, @CacheValue int value) {}
    }

    interface Write {
        Object call(String id, Object value, Callable<?> body) throws Exception;
    }

    /** The forms that each of the three annotations can take. */
    public interface Writes {
        Object after(String id, Object value, Callable<?> body) throws Exception;

        Object before(String id, Object value, Callable<?> body) throws Exception;

        Object included(String id, Object value, Callable<?> body) throws Exception;

        Object excluded(String id, Object value, Callable<?> body) throws Exception;

        Object both(String id, Object value, Callable<?> body) throws Exception;
    }

    @CacheDefaults(cacheName = "written")
    public static class Puts implements Writes {
        @Override
        @CachePut
        public Object after(@CacheKey String id, @CacheValue Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CachePut(afterInvocation = false)
        public Object before(@CacheKey String id, @CacheValue Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CachePut(cacheFor = IOException.class)
        public Object included(@CacheKey String id, @CacheValue Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CachePut(noCacheFor = IOException.class)
        public Object excluded(@CacheKey String id, @CacheValue Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CachePut(cacheFor = IOException.class, noCacheFor = FileNotFoundException.class)
        public Object both(@CacheKey String id, @CacheValue Object value, Callable<?> body) throws Exception {
            return body.call();
        }
    }

    @CacheDefaults(cacheName = "written")
    public static class Removes implements Writes {
        @Override
        @CacheRemove
        public Object after(@CacheKey String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemove(afterInvocation = false)
        public Object before(@CacheKey String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemove(evictFor = IOException.class)
        public Object included(@CacheKey String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemove(noEvictFor = IOException.class)
        public Object excluded(@CacheKey String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemove(evictFor = IOException.class, noEvictFor = FileNotFoundException.class)
        public Object both(@CacheKey String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }
    }

    @CacheDefaults(cacheName = "written")
    public static class RemovesAll implements Writes {
        @Override
        @CacheRemoveAll
        public Object after(String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemoveAll(afterInvocation = false)
        public Object before(String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemoveAll(evictFor = IOException.class)
        public Object included(String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemoveAll(noEvictFor = IOException.class)
        public Object excluded(String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }

        @Override
        @CacheRemoveAll(evictFor = IOException.class, noEvictFor = FileNotFoundException.class)
        public Object both(String id, Object value, Callable<?> body) throws Exception {
            return body.call();
        }
    }
}
