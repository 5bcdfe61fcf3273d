package dev.larder.internal.jcache;

import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.SessionHistory;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** A cache's reads, writes and queries under one set of request options. */
final class View<K, V> implements CacheView<K, V> {
    private final Operations<K, V> operations;
    private final Parts<K, V> parts;
    private final Guard<K, V> guard;
    private final Reads<K, V> reads;
    private final long maxAge;
    private final boolean bypass;
    private final boolean readsUseCache;

    /** Writes are recorded in it at any level; reads consult it at {@code SESSION}. */
    private final @Nullable SessionHistory session;

    private final boolean readsInSession;

    View(Operations<K, V> operations, RequestOptions options) {
        this.operations = operations;
        parts = operations.parts;
        guard = parts.guard;
        reads = operations.reads;
        maxAge = Arguments.saturatedNanos(options.maxStaleness());
        bypass = options.bypass();
        readsInSession = options.consistency() == Consistency.SESSION;
        readsUseCache = !bypass && (readsInSession || options.consistency() == Consistency.EVENTUAL);
        Session given = options.session().orElse(null);
        session = given != null ? SessionHistory.of(given) : readsInSession ? new SessionHistory() : null;
    }

    @Override
    public @Nullable V get(K key) {
        guard.checkKey(key);
        if (readsUseCache) {
            return reads.get(key, maxAge, leastVersion(false), null);
        }
        CacheLoader<K, V> loader = requireLoader();
        return this.<@Nullable V>around(key, () -> loader.load(key));
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> source) {
        guard.checkKey(key);
        Arguments.present(source, "source");
        return readsUseCache
                ? reads.get(key, maxAge, leastVersion(false), source)
                : this.<@Nullable V>around(key, () -> source.apply(key));
    }

    @Override
    public Map<K, V> getAll(Set<? extends K> keys) {
        List<K> checked = guard.checkKeys(keys);
        if (readsUseCache) {
            return reads.getAll(checked, new Freshness(maxAge, leastVersion(false)));
        }
        CacheLoader<K, V> loader = requireLoader();
        parts.statistics.count(parts.statistics.bypassedReads, checked.size());
        Map<K, V> loaded =
                checked.isEmpty() ? Map.of() : operations.bulkLoading.askAll(loader, new LinkedHashSet<>(checked));
        Map<K, V> found = new HashMap<>();
        for (K key : checked) {
            V value = loaded.get(key);
            if (value != null) {
                found.put(key, value);
            }
        }
        return found;
    }

    private CacheLoader<K, V> requireLoader() {
        if (parts.readThrough == null) {
            throw new CacheException(guard.about("has no source for a read that goes around the cache, as bypassed and"
                    + " strongly consistent ones do. Pass a source function, or set a read-through loader."));
        }
        return parts.readThrough;
    }

    private <T extends @Nullable Object> T around(Object key, Supplier<T> source) {
        parts.statistics.count(parts.statistics.bypassedReads, 1);
        return operations.loading.ask(key, source);
    }

    private long leastVersion(boolean forPage) {
        if (session == null || !readsInSession) {
            return Snapshot.ANY_VERSION;
        }
        SessionHistory.Point point = session.meet(operations.node, operations.mark);
        return forPage ? point.pages() : point.items();
    }

    @Override
    public void put(K key, V value) {
        guard.checkEntry(key, value);
        write(() -> {
            if (bypass) {
                operations.writes.bypass(key, value);
            } else {
                operations.writes.put(key, value, Commit.POLICY);
            }
            return true;
        });
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        guard.checkOpen();
        Arguments.present(entries, "entries").forEach(guard::checkEntry);
        write(() -> {
            operations.bulkWrites.putAll(entries, bypass);
            return true;
        });
    }

    @Override
    public boolean remove(K key) {
        guard.checkKey(key);
        return write(() -> operations.writes.remove(key));
    }

    /** The session meets this node first, so that it trusts its own write; a failed write may have reached the source. */
    private boolean write(BooleanSupplier write) {
        if (session == null) {
            return write.getAsBoolean();
        }
        session.meet(operations.node, operations.mark);
        try {
            return write.getAsBoolean();
        } finally {
            session.wrote(operations.node, operations.mark);
        }
    }

    @Override
    public <R> Page<R> page(Query<R> query, @Nullable String continuation, QuerySource<R> source) {
        checkQuery(query, source);
        PageKey key = new PageKey(
                query.type().getName(), query.text(), query.parameters().toArray(), query.pageSize(), continuation);
        Supplier<Page<R>> fetch = () -> checked(source.fetch(query, continuation), continuation);
        if (!readsUseCache) {
            return around(key, fetch);
        }
        long leastVersion = leastVersion(true);
        Object stored = reads.cached(key, maxAge, leastVersion);
        if (stored == null) {
            stored = reads.fetch(key, new Freshness(maxAge, leastVersion), fetch, false);
        }
        return parts.values.thawPage(Objects.requireNonNull(stored));
    }

    private static <R> Page<R> checked(@Nullable Page<R> page, @Nullable String continuation) {
        if (page == null) {
            throw new IllegalStateException("The query source gave null. For no results, give a page without items.");
        }
        if (continuation != null && continuation.equals(page.continuation())) {
            throw new IllegalStateException("The query source gave the continuation that it was asked with. Pages are"
                    + " cached by continuation, so make each one different, for instance with the page's number.");
        }
        return page;
    }

    @Override
    public <R> Stream<R> query(Query<R> query, QuerySource<R> source) {
        checkQuery(query, source);
        return StreamSupport.stream(new PagedResults<>(continuation -> page(query, continuation, source)), false);
    }

    private void checkQuery(Query<?> query, QuerySource<?> source) {
        guard.checkOpen();
        Arguments.present(query, "query");
        Arguments.present(source, "source");
    }
}
