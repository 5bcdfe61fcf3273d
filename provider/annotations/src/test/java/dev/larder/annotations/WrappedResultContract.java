package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Of a method that returns an {@code Optional} or a stage, the value inside is cached. */
abstract class WrappedResultContract extends Contract {
    Wrapping bean;

    WrappedResultContract(Function<Class<?>[], Application> container) {
        super(container, Wrapping.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Wrapping.class);
    }

    static CompletableFuture<String> unexpected() {
        return CompletableFuture.completedFuture("The method ran again.");
    }

    @Test
    void optionalsValueIsCachedAndAnEmptyOneIsNot() {
        assertThat(bean.optional("k", null)).isEmpty();
        assertThat(bean.optional("k", "first")).contains("first");
        assertThat(bean.optional("k", "second")).contains("first");
        assertThat(valuesIn("wrapped")).containsExactly("first");
    }

    @Test
    void stagesValueIsCachedOnceItHasOne() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        CompletionStage<String> first = bean.staged("k", () -> answer);
        assertThat(valuesIn("wrapped")).isEmpty();

        answer.complete("v");

        assertThat(first).isCompletedWithValue("v");
        assertThat(bean.staged("k", WrappedResultContract::unexpected)).isCompletedWithValue("v");
        assertThat(bean.optional("k", "other")).contains("v");
    }

    @Test
    void failureReachesTheCallerAsItWasAndIsNotCached() {
        IOException failure = new IOException();
        IllegalStateException thrown = new IllegalStateException();

        assertThatThrownBy(bean.staged("k", () -> CompletableFuture.failedFuture(failure))
                        .toCompletableFuture()::join)
                .cause()
                .isSameAs(failure);
        assertThatThrownBy(() -> bean.staged("k", () -> {
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(valuesIn("wrapped")).isEmpty();
    }

    @Test
    void skipGetStoresTheStagesValue() {
        bean.optional("k", "old");

        assertThat(bean.reloaded("k", "new")).isCompletedWithValue("new");

        assertThat(valuesIn("wrapped")).containsExactly("new");
    }

    @Test
    void failedStageIsRememberedInAnExceptionCache() {
        assertThat(bean.remembering("k", () -> CompletableFuture.failedFuture(new IOException("first"))))
                .isCompletedExceptionally();

        assertThatThrownBy(bean.remembering("k", WrappedResultContract::unexpected)::join)
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("first");
    }

    @CacheDefaults(cacheName = "wrapped")
    public static class Wrapping {
        @CacheResult
        public Optional<String> optional(@CacheKey String key, String value) {
            return Optional.ofNullable(value);
        }

        @CacheResult
        public CompletionStage<String> staged(@CacheKey String key, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        @CacheResult(skipGet = true)
        public CompletableFuture<String> reloaded(@CacheKey String key, String value) {
            return CompletableFuture.completedFuture(value);
        }

        @CacheResult(exceptionCacheName = "failures")
        public CompletableFuture<String> remembering(@CacheKey String key, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }
    }
}
