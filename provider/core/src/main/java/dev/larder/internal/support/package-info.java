/** Small helpers that the API and the JCache rules share. */
@NullMarked
package dev.larder.internal.support;

import org.jspecify.annotations.NullMarked;
