/** Parses HOCON and XML into one kind of tree, whose nodes know their file and line. */
@NullMarked
package dev.larder.internal.config.source;

import org.jspecify.annotations.NullMarked;
