package dev.larder.internal.jcache;

import dev.larder.CacheUnavailableException;
import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.SessionHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** A cache's reads, writes and queries under one set of request options. */
final class View<K, V> implements CacheView<K, V> {

    private final CacheContext<K, V> context;
    private final Checks<K, V> checks;
    private final Reads<K, V> reads;
    private final Writes<K, V> writes;
    private final BulkWrites<K, V> bulkWrites;
    private final Pages pages;
    private final Freshness bounds;
    private final boolean bypass;
    private final boolean readsUseCache;

    /** Writes are recorded in it at any level; reads consult it at {@code SESSION}. */
    private final @Nullable SessionHistory session;

    private final boolean readsInSession;

    View(
            CacheContext<K, V> context,
            Reads<K, V> reads,
            Writes<K, V> writes,
            BulkWrites<K, V> bulkWrites,
            RequestOptions options) {
        this.context = context;
        this.writes = writes;
        this.bulkWrites = bulkWrites;
        checks = context.checks;
        this.reads = reads;
        pages = new Pages(context, reads);
        bounds = new Freshness(
                Arguments.saturatedNanos(options.maxStaleness()),
                Snapshot.ANY_VERSION,
                options.staleIfError().map(Arguments::saturatedNanos).orElse(0L));
        bypass = options.bypass();
        readsInSession = options.consistency() == Consistency.SESSION;
        readsUseCache = !bypass && (readsInSession || options.consistency() == Consistency.EVENTUAL);
        Session given = options.session().orElse(null);
        session = given != null ? SessionHistory.of(given) : readsInSession ? new SessionHistory() : null;
    }

    @Override
    public @Nullable V get(K key) {
        checks.checkKey(key);
        return read(key, context.readThrough);
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> source) {
        checks.checkKey(key);
        return read(key, Source.ofFunction(Arguments.present(source, "source")));
    }

    @SuppressWarnings("unchecked") // The source is one of this cache's values.
    private @Nullable V read(K key, @Nullable Source source) {
        Freshness freshness = freshness(false, source != null);
        return freshness != null ? reads.get(key, freshness, source) : (V) around(key, source);
    }

    @Override
    @SuppressWarnings("unchecked") // The loader is this cache's.
    public Map<K, V> getAll(Set<? extends K> keys) {
        List<K> checked = checks.checkKeys(keys);
        Freshness freshness = freshness(false, context.readThrough != null);
        if (freshness != null) {
            return reads.getAll(checked, freshness);
        }
        Map<?, ?> loaded = context.loading.askAll(checked, bypassing(context.readThrough, checked.size()));
        Map<K, V> found = new HashMap<>();
        for (K key : checked) {
            V value = (V) loaded.get(key);
            if (value != null) {
                found.put(key, value);
            }
        }
        return found;
    }

    private @Nullable Object around(Object key, @Nullable Source source) {
        return context.loading.ask(key, bypassing(source, 1));
    }

    private Source bypassing(@Nullable Source source, int reads) {
        if (source == null) {
            throw new CacheException(checks.about("has no source for a read that goes around the cache, as bypassed and"
                    + " strongly consistent ones do. Pass a source function, or set a read-through loader."));
        }
        context.statistics.count(context.statistics.bypassedReads, reads);
        return source;
    }

    private long mark() {
        return checks.translating(context.store.history()::mark);
    }

    /** What a read demands of the cache, or null if it has to go around it. */
    private @Nullable Freshness freshness(boolean forPage, boolean hasSource) {
        if (!readsUseCache || session == null || !readsInSession) {
            return readsUseCache ? bounds : null;
        }
        try {
            SessionHistory.Point point = session.meet(context.node, this::mark);
            return bounds.from(forPage ? point.pages() : point.items());
        } catch (CacheUnavailableException outage) {
            if (!hasSource) {
                throw outage;
            }
            context.statistics.fallbackLoads.increment();
            return null;
        }
    }

    @Override
    public void put(K key, V value) {
        checks.checkEntry(key, value);
        write(() -> {
            if (bypass) {
                writes.bypass(key, value);
            } else {
                writes.put(key, value, ExpiryRules.BY_POLICY);
            }
            return true;
        });
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        checks.checkOpen();
        Arguments.present(entries, "entries").forEach(checks::checkEntry);
        write(() -> {
            bulkWrites.putAll(entries, bypass);
            return true;
        });
    }

    @Override
    public boolean remove(K key) {
        checks.checkKey(key);
        return write(() -> writes.remove(key));
    }

    /** The session meets this node first, so that it trusts its own write; a failed write may have reached the source. */
    private boolean write(BooleanSupplier write) {
        if (session == null) {
            return write.getAsBoolean();
        }
        try {
            session.meet(context.node, this::mark);
        } catch (CacheUnavailableException outage) {
            // The write is tried all the same, so that the store learns which value is out of date.
        }
        try {
            return write.getAsBoolean();
        } finally {
            session.wrote(context.node, this::mark);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The source gives a page of these results.
    public <R> Page<R> page(Query<R> query, @Nullable String continuation, QuerySource<R> source) {
        checkQuery(query, source);
        Freshness freshness = freshness(true, true);
        if (freshness != null) {
            return pages.read(query, continuation, source, freshness);
        }
        Source fetch = Source.ofPage(() -> Pages.fetch(query, continuation, source));
        return (Page<R>) Objects.requireNonNull(around(Pages.keyOf(query, continuation), fetch));
    }

    @Override
    public <R> Stream<R> query(Query<R> query, QuerySource<R> source) {
        checkQuery(query, source);
        return StreamSupport.stream(new PagedResults<>(continuation -> page(query, continuation, source)), false);
    }

    private void checkQuery(Query<?> query, QuerySource<?> source) {
        checks.checkOpen();
        Arguments.present(query, "query");
        Arguments.present(source, "source");
    }
}
