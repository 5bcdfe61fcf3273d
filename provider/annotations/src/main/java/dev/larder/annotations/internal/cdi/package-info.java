/** The beans that the CDI extension adds to a container. */
@NullMarked
package dev.larder.annotations.internal.cdi;

import org.jspecify.annotations.NullMarked;
