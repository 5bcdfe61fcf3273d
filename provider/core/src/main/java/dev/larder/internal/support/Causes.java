package dev.larder.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Looks at the causes of an exception. */
public final class Causes {
    /** Causes can form a cycle, so a walk along them needs an end. */
    private static final int LONGEST_CHAIN = 32;

    private Causes() {}

    /** The failure itself, then its cause, and so on. */
    public static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && chain.size() < LONGEST_CHAIN; link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    /** The first exception of this type in the failure's {@link #chain}, or null. */
    public static <T extends Throwable> @Nullable T find(Throwable failure, Class<T> type) {
        for (Throwable link : chain(failure)) {
            if (type.isInstance(link)) {
                return type.cast(link);
            }
        }
        return null;
    }

    /** The innermost cause, or the failure itself if it has none. */
    public static Throwable root(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return chain.get(chain.size() - 1);
    }

    /** What a future failed with, without the {@link CompletionException} that its dependent stages wrap it in. */
    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }
}
