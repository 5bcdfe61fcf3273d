/**
 * The concurrent hash table. Its nodes are the entries, and each is also its key's lock.
 */
@NullMarked
package dev.larder.internal.engine.table;

import org.jspecify.annotations.NullMarked;
