package dev.larder.internal.jcache;

import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.TaggedPage;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads pages of query results, and keeps back those that an invalidation of one of their tags has outdated. */
final class Pages {
    private final CacheContext<?, ?> context;
    private final Reads<?, ?> reads;

    Pages(CacheContext<?, ?> context, Reads<?, ?> reads) {
        this.context = context;
        this.reads = reads;
    }

    static PageKey keyOf(Query<?> query, @Nullable String continuation) {
        return new PageKey(
                query.type().getName(), query.text(), query.parameters().toArray(), query.pageSize(), continuation);
    }

    static <R> Page<R> fetch(Query<R> query, @Nullable String continuation, QuerySource<R> source) {
        Page<R> page = source.fetch(query, continuation);
        if (page == null) {
            throw new IllegalStateException("The query source gave null. For no results, give a page without items.");
        }
        if (continuation != null && continuation.equals(page.continuation())) {
            throw new IllegalStateException("The query source gave the continuation that it was asked with. Pages are"
                    + " cached by continuation, so make each one different, for instance with the page's number.");
        }
        return page;
    }

    @SuppressWarnings("unchecked") // The key names the type of the results.
    <R> Page<R> read(Query<R> query, @Nullable String continuation, QuerySource<R> source, Freshness freshness) {
        if (!context.hasInternalKeys) {
            context.hasInternalKeys = true;
        }
        PageKey key = keyOf(query, continuation);
        Source tagging = Source.ofPage(() -> {
            Page<R> page = fetch(query, continuation, source);
            return query.tags().isEmpty() ? page : new TaggedPage(page, List.copyOf(query.tags()));
        });
        Set<String> tags = query.tags();
        long leastVersion = leastVersion(tags);
        while (true) {
            Object found = Objects.requireNonNull(reads.get(key, freshness.from(leastVersion), tagging));
            if (!(found instanceof TaggedPage tagged)) {
                return (Page<R>) found;
            }
            if (tags.containsAll(tagged.tags())) {
                return (Page<R>) tagged.page();
            }
            // The page has tags that this read does not, and they count as well.
            tags = new HashSet<>(tags);
            tags.addAll(tagged.tags());
            long checked = leastVersion;
            leastVersion = Math.max(checked, leastVersion(tags));
            if (leastVersion == checked) {
                return (Page<R>) tagged.page();
            }
        }
    }

    /** In an outage no cached page is known to be good. */
    private long leastVersion(Set<String> tags) {
        try {
            return context.store.history().leastVersion(tags);
        } catch (StoreException failure) {
            context.checks.run(() -> Reads.throwUnlessSourceStandsIn(failure, true));
            return Long.MAX_VALUE;
        }
    }
}
