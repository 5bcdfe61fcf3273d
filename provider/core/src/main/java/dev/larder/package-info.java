/**
 * Larder's API beyond the JCache standard.
 *
 * <p>Configure a cache with {@link dev.larder.LarderConfiguration}, and reach the added operations through
 * {@link dev.larder.LarderCache}, whose page has an example.
 *
 * <p>These pages use a few words in a fixed sense:
 *
 * <ul>
 * <li>A <em>source</em> supplies values on a miss. It is the cache's read-through loader, or a function that is passed
 * to a read. One call of it is a <em>load</em>.
 * <li>An <em>item</em> is an ordinary key with its value. A cache can also hold <em>pages</em> of a
 * {@link dev.larder.Query}'s results.
 * <li>A <em>deadline</em> is the moment at which an entry expires. An entry's <em>timeout</em> is a time to live of its
 * own, in place of the cache's.
 * <li>A <em>node</em> is one of several running instances of an application.
 * </ul>
 *
 * @serial exclude
 */
@NullMarked
package dev.larder;

import org.jspecify.annotations.NullMarked;
