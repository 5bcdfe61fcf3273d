package dev.larder.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The fields of a node that every hit touches. The JVM lays a superclass's fields out first, which keeps these next to
 * each other and mostly on one cache line.
 */
class NodeHead {
    final int hash;
    final Object key;
    volatile @Nullable Object value;

    /** When the entry was last used; see {@link Recency}. Any thread writes it. */
    long used;

    NodeHead(int hash, Object key) {
        this.hash = hash;
        this.key = key;
    }
}
