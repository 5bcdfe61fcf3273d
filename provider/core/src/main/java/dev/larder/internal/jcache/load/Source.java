package dev.larder.internal.jcache.load;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Where the values of a load come from. */
public final class Source {
    enum Kind {
        /** The cache's loader. */
        LOADER,
        /** A caller's function, which may ask for its own key again, and is then run without the cache. */
        FUNCTION,
        /** As {@link #FUNCTION}, but it gives a {@code CompletionStage} of the value. */
        STAGE,
        /** A caller's source of pages. */
        QUERY
    }

    final Kind kind;

    /** Whether it must run on its caller's thread or not at all. */
    final boolean needsCallersThread;

    private final Function<Object, ? extends @Nullable Object> one;
    private final @Nullable CacheLoader<Object, ?> loader;

    @SuppressWarnings("unchecked") // It is asked only for keys that its cache was given.
    private Source(
            Kind kind,
            boolean needsCallersThread,
            Function<?, ? extends @Nullable Object> one,
            @Nullable CacheLoader<?, ?> loader) {
        this.kind = kind;
        this.needsCallersThread = needsCallersThread;
        this.one = (Function<Object, ? extends @Nullable Object>) one;
        this.loader = (CacheLoader<Object, ?>) loader;
    }

    public static <K> Source ofLoader(CacheLoader<K, ?> loader) {
        Function<K, @Nullable Object> one = loader::load;
        return new Source(Kind.LOADER, false, one, loader);
    }

    public static Source ofFunction(Function<?, ? extends @Nullable Object> function) {
        return new Source(Kind.FUNCTION, true, function, null);
    }

    public static Source ofStage(Function<?, ?> function, boolean needsCallersThread) {
        return new Source(Kind.STAGE, needsCallersThread, function, null);
    }

    /** Whether it has to run on its caller's thread, and keeps that until it has the value. */
    public boolean blocksCaller() {
        return kind == Kind.FUNCTION || kind == Kind.QUERY;
    }

    boolean mayAskForItsOwnKey() {
        return kind == Kind.FUNCTION || kind == Kind.STAGE;
    }

    public static Source ofPage(Supplier<?> page) {
        return new Source(Kind.QUERY, true, key -> page.get(), null);
    }

    public @Nullable Object load(Object key) {
        return one.apply(key);
    }

    /** Only a loader is asked for many keys. */
    public Map<?, ?> loadAll(Set<Object> keys) {
        Map<?, ?> loaded = Objects.requireNonNull(loader).loadAll(keys);
        return loaded == null ? Map.of() : loaded;
    }
}
