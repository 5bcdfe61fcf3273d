/** How each kind of class is taken apart and built again, and which plan a class gets. */
@NullMarked
package dev.larder.internal.copy.plan;

import org.jspecify.annotations.NullMarked;
