package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code @CacheResult} on a method that throws. */
abstract class ExceptionContract extends Contract {
    private Failing bean;

    ExceptionContract(Function<Class<?>[], Application> container) {
        super(container, Failing.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Failing.class);
    }

    static Stream<Throwable> throwables() {
        return Stream.of(
                new IOException(),
                new IllegalStateException(),
                new CacheLoaderException(new IOException()),
                new LinkageError());
    }

    @ParameterizedTest
    @MethodSource("throwables")
    void exceptionReachesTheCallerUnwrappedAndIsNotCachedByDefault(Throwable thrown) {
        assertThatThrownBy(() -> bean.plain(thrown, 1)).isSameAs(thrown);
        assertThatThrownBy(() -> bean.plain(thrown, 1)).isSameAs(thrown);
        assertThat(bean.calls).isEqualTo(2);
    }

    @Test
    void cachedExceptionIsThrownAgainForItsKeyAlone() throws Throwable {
        assertThatThrownBy(() -> bean.all(new IOException("first"), 1)).hasMessage("first");
        assertThatThrownBy(() -> bean.all(null, 1))
                .isExactlyInstanceOf(IOException.class)
                .hasMessage("first");
        assertThat(bean.all(null, 2)).isEqualTo("2#2");
    }

    Stream<Arguments> lists() {
        Call all = Failing::all;
        Call included = Failing::included;
        Call excluded = Failing::excluded;
        Call both = Failing::both;
        return Stream.of(
                arguments(all, new IllegalStateException(), true),
                arguments(all, new StackOverflowError(), false),
                arguments(included, new EOFException(), true),
                arguments(included, new LinkageError(), true),
                arguments(included, new IllegalStateException(), false),
                arguments(excluded, new EOFException(), false),
                arguments(excluded, new IllegalStateException(), true),
                arguments(both, new EOFException(), true),
                arguments(both, new FileNotFoundException(), false),
                arguments(both, new IllegalStateException(), false));
    }

    @ParameterizedTest
    @MethodSource("lists")
    void listsDecideWhichExceptionsAreCached(Call call, Throwable thrown, boolean cached) {
        assertThatThrownBy(() -> call.on(bean, thrown, 1)).isSameAs(thrown);
        assertThatThrownBy(() -> call.on(bean, thrown, 1)).hasSameClassAs(thrown);
        assertThat(bean.calls).isEqualTo(cached ? 1 : 2);
    }

    @Test
    void skipGetIgnoresACachedExceptionAndItsResultWins() throws Throwable {
        assertThatThrownBy(() -> bean.all(new IOException(), 1)).isInstanceOf(IOException.class);
        assertThat(List.of(bean.refresh(null, 1), bean.all(null, 1))).containsOnly("1#2");
    }

    @Test
    void skipGetStillCachesItsException() {
        assertThatThrownBy(() -> bean.refresh(new IOException(), 1)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> bean.all(null, 1)).isInstanceOf(IOException.class);
    }

    @Test
    void exceptionThatCannotBeCachedStillReachesTheCaller() {
        Throwable thrown = new Unserializable();
        assertThatThrownBy(() -> bean.all(thrown, 1)).isSameAs(thrown);
        assertThat(thrown.getSuppressed()).hasSize(1);
    }

    interface Call {
        void on(Failing bean, Throwable thrown, int id) throws Throwable;
    }

    @SuppressWarnings("serial")
    static class Unserializable extends Exception {
        final Object part = new Object();
    }

    @CacheDefaults(cacheName = "values")
    public static class Failing extends Counting {
        @CacheResult
        public String plain(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        @CacheResult(exceptionCacheName = "failures")
        public String all(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        @CacheResult(exceptionCacheName = "failures", skipGet = true)
        public String refresh(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        @CacheResult(
                exceptionCacheName = "failures",
                cachedExceptions = {IOException.class, LinkageError.class})
        public String included(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        @CacheResult(exceptionCacheName = "failures", nonCachedExceptions = IOException.class)
        public String excluded(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        @CacheResult(
                exceptionCacheName = "failures",
                cachedExceptions = IOException.class,
                nonCachedExceptions = FileNotFoundException.class)
        public String both(Throwable thrown, @CacheKey int id) throws Throwable {
            return run(thrown, id);
        }

        private String run(Throwable thrown, int id) throws Throwable {
            String answer = answer(id);
            if (thrown != null) {
                throw thrown;
            }
            return answer;
        }
    }
}
