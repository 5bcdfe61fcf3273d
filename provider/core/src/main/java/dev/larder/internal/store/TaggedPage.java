package dev.larder.internal.store;

import dev.larder.Page;
import java.io.Serializable;
import java.util.List;

/** The value under a {@link PageKey} if the query that fetched the page had tags. Otherwise it is the bare page. */
public record TaggedPage(Page<?> page, List<String> tags) implements Serializable {}
