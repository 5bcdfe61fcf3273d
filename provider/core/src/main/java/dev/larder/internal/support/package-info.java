/** Small helpers that several packages share. */
@NullMarked
package dev.larder.internal.support;

import org.jspecify.annotations.NullMarked;
