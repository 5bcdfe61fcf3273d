/** Reads Larder's configuration file, and those of other providers, into one model. */
@NullMarked
package dev.larder.internal.config;

import org.jspecify.annotations.NullMarked;
