/** The boundary with users' code: checks of arguments, copies of keys and values, callbacks' factories and exceptions. */
@NullMarked
package dev.larder.internal.jcache.boundary;

import org.jspecify.annotations.NullMarked;
