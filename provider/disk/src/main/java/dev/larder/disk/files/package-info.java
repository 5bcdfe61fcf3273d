/** A cache's directory and the records in it, which RocksDB keeps. {@code docs/disk-format.md} describes the bytes. */
@NullMarked
package dev.larder.disk.files;

import org.jspecify.annotations.NullMarked;
