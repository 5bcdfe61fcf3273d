/** The stored form of a value, a flat array of build steps, and the code that writes and reads it. */
@NullMarked
package dev.larder.internal.copy.tape;

import org.jspecify.annotations.NullMarked;
