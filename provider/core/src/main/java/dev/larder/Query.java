package dev.larder;

import dev.larder.internal.support.Arguments;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query whose results can be cached, page by page. Larder never interprets the text: it passes the query to a
 * {@link QuerySource}. Queries with the same type, text, parameters and page size share their cached pages.
 *
 * <pre>{@code
 * Query<String> query = Query.of(String.class, "select name from users where city = ?", city);
 * List<String> names = cache.with(RequestOptions.defaults()).query(query, database).toList();
 * }</pre>
 *
 * @param <R> the type of results
 */
public final class Query<R> {
    private static final int DEFAULT_PAGE_SIZE = 100;

    private final Class<R> type;
    private final String text;
    private final @Nullable Object[] parameters;
    private final int pageSize;
    private final Set<String> tags;

    private Query(Class<R> type, String text, @Nullable Object[] parameters, int pageSize, Set<String> tags) {
        this.tags = tags;
        this.type = type;
        this.text = text;
        this.parameters = parameters;
        this.pageSize = pageSize;
    }

    /**
     * {@return a query with pages of 100 results}
     *
     * @param <R> the type of results
     * @param type the class of results
     * @param text the query, in the source's language
     * @param parameters compared by {@code equals}, and arrays by their content; each may be null
     */
    public static <R> Query<R> of(Class<R> type, String text, @Nullable Object... parameters) {
        return new Query<>(
                Arguments.present(type, "type"),
                Arguments.present(text, "text"),
                Arguments.present(parameters, "parameters").clone(),
                DEFAULT_PAGE_SIZE,
                Set.of());
    }

    /**
     * {@return a copy with this page size}
     *
     * @param pageSize at least 1
     */
    public Query<R> withPageSize(int pageSize) {
        return new Query<>(type, text, parameters, (int) Arguments.positive(pageSize, "pageSize"), tags);
    }

    /**
     * {@return a copy with these tags} They name what the results depend on, such as tables, for
     * {@link LarderCache#invalidateQueries(String)}. Queries that differ only in their tags are equal, and share their
     * cached pages.
     *
     * @param tags replace any earlier ones
     */
    public Query<R> withTags(String... tags) {
        for (String tag : Arguments.present(tags, "tags")) {
            Arguments.present(tag, "each tag");
        }
        return new Query<>(type, text, parameters, pageSize, Set.copyOf(Arrays.asList(tags)));
    }

    /** {@return the tags, unmodifiable} */
    public Set<String> tags() {
        return tags;
    }

    /** {@return the class of results} */
    public Class<R> type() {
        return type;
    }

    /** {@return the query's text} */
    public String text() {
        return text;
    }

    /** {@return the parameters, unmodifiable} */
    public List<@Nullable Object> parameters() {
        return Collections.<@Nullable Object>unmodifiableList(Arrays.<@Nullable Object>asList(parameters));
    }

    /** {@return the most results that a page should hold} */
    public int pageSize() {
        return pageSize;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Query<?> that
                && type == that.type
                && pageSize == that.pageSize
                && text.equals(that.text)
                && Arrays.deepEquals(parameters, that.parameters);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, text, pageSize, Arrays.deepHashCode(parameters));
    }

    /** Leaves out the parameters, which may be private. */
    @Override
    public String toString() {
        return "Query[" + type.getName() + ", " + text + ", pageSize=" + pageSize + "]";
    }
}
