/** What the annotations mean, apart from any container. */
@NullMarked
package dev.larder.annotations.internal;

import org.jspecify.annotations.NullMarked;
