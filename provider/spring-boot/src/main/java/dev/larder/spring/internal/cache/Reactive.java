package dev.larder.spring.internal.cache;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** All that concerns Reactor, which an application need not have. */
final class Reactive {
    private static final boolean PRESENT =
            ClassUtils.isPresent("reactor.core.publisher.Flux", Reactive.class.getClassLoader());

    private Reactive() {}

    /** A future is not reactive in this sense: its method starts the work, and may need its caller's thread. */
    static boolean isReactive(Class<?> returnType) {
        return PRESENT
                && !CompletionStage.class.isAssignableFrom(returnType)
                && ReactiveAdapterRegistry.getSharedInstance().getAdapter(returnType) != null;
    }

    static boolean isPublisher(Class<?> type) {
        return PRESENT && Publisher.class.isAssignableFrom(type);
    }

    static boolean isOnEventLoop() {
        return PRESENT && Schedulers.isInNonBlockingThread();
    }

    /** Spring writes to the cache on the thread that delivers a result. This moves that to one that may block. */
    static @Nullable Object offEventLoop(@Nullable Object result) {
        if (result instanceof Mono<?> mono) {
            return mono.publishOn(Schedulers.boundedElastic());
        }
        return result instanceof Flux<?> flux ? flux.publishOn(Schedulers.boundedElastic()) : result;
    }
}
