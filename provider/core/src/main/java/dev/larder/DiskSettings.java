package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a cache keeps its values on disk, and how many bytes of them. Immutable.
 *
 * <pre>{@code
 * configuration.setDisk(DiskSettings.of(Path.of("/var/cache/shop"), 20L << 30));
 * }</pre>
 *
 * @see LarderConfiguration#setDisk
 */
public final class DiskSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    /**
     * When writes are forced to the device. With either choice, a write that has returned survives a killed process.
     */
    public enum Sync {
        /** Once a second, so a power cut may lose the last second. This is the default. */
        EVERY_SECOND,
        /** Before each write returns. */
        ALWAYS
    }

    /** The directory, as text because a {@link Path} is not serializable. */
    private final String directory;

    /** The bound on disk. */
    private final long maxBytes;

    /** Whether entries outlive the process. */
    private final boolean persistent;

    /** When writes are forced to the device. */
    private final Sync sync;

    private DiskSettings(String directory, long maxBytes, boolean persistent, Sync sync) {
        this.directory = directory;
        this.maxBytes = maxBytes;
        this.persistent = persistent;
        this.sync = sync;
    }

    /**
     * {@return settings for a persistent cache that syncs every second}
     *
     * @param directory a directory of the default file system, which several caches of a manager may share
     * @param maxBytes the most that the cache holds, at least 1
     */
    public static DiskSettings of(Path directory, long maxBytes) {
        return new DiskSettings(
                Arguments.present(directory, "directory").toString(),
                Arguments.positive(maxBytes, "maxBytes"),
                true,
                Sync.EVERY_SECOND);
    }

    /**
     * {@return a copy whose entries do or do not outlive the process}
     *
     * @param persistent false for a cache that starts empty and deletes its files when it closes
     */
    public DiskSettings withPersistent(boolean persistent) {
        return new DiskSettings(directory, maxBytes, persistent, sync);
    }

    /**
     * {@return a copy that syncs in this way}
     *
     * @param sync when writes are forced to the device
     */
    public DiskSettings withSync(Sync sync) {
        return new DiskSettings(directory, maxBytes, persistent, Arguments.present(sync, "sync"));
    }

    /** {@return the directory that holds the cache's files} */
    public Path directory() {
        return Path.of(directory);
    }

    /** {@return the most bytes that the cache holds} */
    public long maxBytes() {
        return maxBytes;
    }

    /** {@return whether entries outlive the process} */
    public boolean persistent() {
        return persistent;
    }

    /** {@return when writes are forced to the device} */
    public Sync sync() {
        return sync;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DiskSettings that
                && directory.equals(that.directory)
                && maxBytes == that.maxBytes
                && persistent == that.persistent
                && sync == that.sync;
    }

    @Override
    public int hashCode() {
        return Objects.hash(directory, maxBytes, persistent, sync);
    }

    @Override
    public String toString() {
        return "DiskSettings[directory=" + directory + ", maxBytes=" + maxBytes + ", persistent=" + persistent
                + ", sync=" + sync + "]";
    }
}
