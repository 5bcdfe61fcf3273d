/** Managers: creating, finding and closing caches, and choosing the store of each. */
@NullMarked
package dev.larder.internal.manager;

import org.jspecify.annotations.NullMarked;
