package dev.larder;

import org.jspecify.annotations.Nullable;

/**
 * Runs queries for a cache, for example against a database, when the cache lacks a page of their results.
 *
 * @param <R> the type of results
 */
@FunctionalInterface
public interface QuerySource<R> {
    /**
     * Fetches one page.
     *
     * @param query the query
     * @param continuation null for the first page, else what this source put in the previous page
     * @return the page, never null
     */
    Page<R> fetch(Query<R> query, @Nullable String continuation);
}
