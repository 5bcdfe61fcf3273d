package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.annotations.WrappedResultContract.Wrapping;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** On Larder a method's stage is a shared load, and a method is run again when its result is due for a refresh. */
abstract class RefreshContract extends Contract {
    private static final Duration DUE = Duration.ofMinutes(1);

    private final AtomicLong nanos = new AtomicLong();
    private Wrapping bean;

    RefreshContract(Function<Class<?>[], Application> container) {
        super(container, Wrapping.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Wrapping.class);
        manager()
                .createCache(
                        "wrapped",
                        new LarderConfiguration<>()
                                .setTicker(nanos::get)
                                .setExpiry(Expiry.never())
                                .setRefreshAfter(DUE));
    }

    @Test
    void concurrentCallsShareOneStage() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        var first = bean.staged("k", () -> answer);
        var second = bean.staged("k", WrappedResultContract::unexpected);

        answer.complete("v");

        assertThat(first).isCompletedWithValue("v");
        assertThat(second).isCompletedWithValue("v");
    }

    @Test
    void blockingMethodIsRunAgainByTheCallerThatFindsItDue() {
        bean.optional("k", "old");
        nanos.addAndGet(DUE.toNanos());

        assertThat(bean.optional("k", "new")).contains("new");
        assertThat(bean.optional("k", "newer")).contains("new");
    }

    @Test
    void nobodyWaitsForAStageOrHearsOfItsFailure() {
        bean.optional("k", "old");
        nanos.addAndGet(DUE.toNanos());
        assertThat(bean.staged("k", () -> {
                    throw new IllegalStateException();
                }))
                .isCompletedWithValue("old");
        nanos.addAndGet(DUE.toNanos());
        CompletableFuture<String> answer = new CompletableFuture<>();

        assertThat(bean.staged("k", () -> answer)).isCompletedWithValue("old");
        answer.complete("new");

        assertThat(valuesIn("wrapped")).containsExactly("new");
    }

    @Test
    void failedRefreshIsNotRememberedInAnExceptionCache() {
        bean.optional("k", "old");
        nanos.addAndGet(DUE.toNanos());
        assertThat(bean.remembering("k", () -> CompletableFuture.failedFuture(new IllegalStateException())))
                .isCompletedWithValue("old");
        nanos.addAndGet(DUE.toNanos());

        assertThat(bean.remembering("k", () -> CompletableFuture.completedFuture("new")))
                .isCompletedWithValue("old");

        assertThat(valuesIn("wrapped")).containsExactly("new");
    }
}
