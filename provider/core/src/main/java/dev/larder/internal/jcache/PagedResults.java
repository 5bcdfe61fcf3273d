package dev.larder.internal.jcache;

import dev.larder.Page;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A query's results, which asks for a page only when the one before is used up. */
final class PagedResults<R> extends Spliterators.AbstractSpliterator<R> {
    private final Function<@Nullable String, Page<R>> pages;
    private @Nullable Page<R> page;
    private int next;

    PagedResults(Function<@Nullable String, Page<R>> pages) {
        super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
        this.pages = pages;
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
        while (page == null || next == page.items().size()) {
            if (page != null && page.continuation() == null) {
                return false;
            }
            page = pages.apply(page == null ? null : page.continuation());
            next = 0;
        }
        action.accept(page.items().get(next++));
        return true;
    }
}
