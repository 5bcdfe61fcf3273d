/** Translates Larder's keys, and those of Ehcache, Caffeine and cache2k, into the model. */
@NullMarked
package dev.larder.internal.config.format;

import org.jspecify.annotations.NullMarked;
