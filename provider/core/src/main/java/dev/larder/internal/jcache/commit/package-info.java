/** The one path by which an entry is changed: hold the key, call the writer, apply the change, release the key. */
@NullMarked
package dev.larder.internal.jcache.commit;

import org.jspecify.annotations.NullMarked;
