/** Small programs that use Larder directly, most of them in front of an in-process H2 database. */
@NullMarked
package dev.larder.examples.basics;

import org.jspecify.annotations.NullMarked;
