/** Hibernate on H2, with Larder as its second-level cache. No class here names Larder. */
@NullMarked
package dev.larder.examples.hibernate;

import org.jspecify.annotations.NullMarked;
