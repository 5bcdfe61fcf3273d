/** Refreshing and asynchronous caches, beside Caffeine's own API. */
@NullMarked
package dev.larder.benchmarks.loading;

import org.jspecify.annotations.NullMarked;
