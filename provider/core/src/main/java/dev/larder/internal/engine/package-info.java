/**
 * The heap store: a hash table whose nodes are the entries, with strict LRU eviction and deadlines.
 *
 * <p>Locks are taken in this order: a node (waited for only while no other lock here is held), the eviction queue or
 * the resizer, a segment, the deadline index. Callbacks run only under a node.
 */
@NullMarked
package dev.larder.internal.engine;

import org.jspecify.annotations.NullMarked;
