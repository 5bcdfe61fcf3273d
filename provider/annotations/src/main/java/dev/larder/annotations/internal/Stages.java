package dev.larder.annotations.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The results of methods that return a {@link CompletionStage}. */
final class Stages {
    private Stages() {}

    /** Runs the method, and takes a null stage for one without a value. */
    @SuppressWarnings("unchecked") // The value is only ever read.
    static CompletionStage<@Nullable Object> run(MethodBody body) throws Throwable {
        Object stage = body.run();
        return stage == null ? completed(null) : (CompletionStage<@Nullable Object>) stage;
    }

    static CompletableFuture<@Nullable Object> completed(@Nullable Object value) {
        return CompletableFuture.<@Nullable Object>completedFuture(value);
    }

    static CompletableFuture<@Nullable Object> failed(Throwable failure) {
        return CompletableFuture.<@Nullable Object>failedFuture(failure);
    }

    /**
     * What a stage failed with, without the wrapper that its dependents add. Larder's core has the same helper, but
     * this module also runs without the core.
     */
    static Throwable causeOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }
}
