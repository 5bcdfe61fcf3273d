/** What the JCache rules need from a place that keeps entries. Nothing here knows of {@code javax.cache}. */
@NullMarked
package dev.larder.internal.store;

import org.jspecify.annotations.NullMarked;
