package dev.larder.disk.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.internal.store.StoreException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder of one cache, which only its owner may enter and only one open cache may use. */
final class CacheDirectory {
    private static final int FORMAT = 1;
    private static final Pattern FORMAT_LINE = Pattern.compile("larder-disk (\\d{1,9})\\s.*", Pattern.DOTALL);
    private static final int READABLE_CHARS = 40;
    private static final int DIGEST_BYTES = 16;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    /** A process loses its lock on a file when it closes any channel to that file, so it must not try a second one. */
    private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

    final Path path;
    final Path data;
    private final FileChannel lock;

    private CacheDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
        data = path.resolve("data");
    }

    /** Creates the folder if need be, and locks it. One in a newer format is refused before anything is written. */
    static CacheDirectory take(Path parent, String cacheName, boolean persistent) throws IOException {
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        Path path = parent.toRealPath().resolve(folderOf(cacheName));
        for (int twin = 2; !IN_USE.add(path); twin++) {
            if (persistent) {
                throw inUse(path, "another cache manager of this JVM");
            }
            // No later run has to find this cache, so each manager can have its own, as in the heap.
            path = path.resolveSibling(folderOf(cacheName) + "-" + twin);
        }
        try {
            int format = formatIn(path);
            if (format > FORMAT) {
                throw StoreException.failure(
                        "found format " + format + " in " + path + ", but this release reads format " + FORMAT
                                + ". Upgrade Larder, or give the cache another disk.directory.",
                        null);
            }
            makePrivate(path);
            return new CacheDirectory(path, lock(path));
        } catch (IOException | RuntimeException | Error failure) {
            IN_USE.remove(path);
            throw failure;
        }
    }

    /** The digest tells names apart, also where the file system ignores case. The rest is for people. */
    static String folderOf(String cacheName) {
        String readable = cacheName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        ByteBuffer units = ByteBuffer.allocate(cacheName.length() * Character.BYTES);
        units.asCharBuffer().put(cacheName);
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(units.array());
            return "larder-" + readable.substring(0, Math.min(READABLE_CHARS, readable.length())) + "-"
                    + HexFormat.of().formatHex(digest, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** The number of the format, or 0 if none can be read. */
    private static int formatIn(Path path) throws IOException {
        Path file = path.resolve("format");
        Matcher line = FORMAT_LINE.matcher(Files.exists(file) ? Files.readString(file, ISO_8859_1) : "");
        return line.matches() ? Integer.parseInt(line.group(1)) : 0;
    }

    /** The files are deserialized without an allow-list, so nobody else may be able to write them. */
    private static void makePrivate(Path path) throws IOException {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(path);
            return;
        }
        try {
            Files.createDirectory(path, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        } catch (FileAlreadyExistsException ofAnEarlierRun) {
            Path own = Files.createTempFile(path, "owner", null);
            try {
                if (!Files.getOwner(own).equals(Files.getOwner(path, LinkOption.NOFOLLOW_LINKS))) {
                    throw StoreException.failure(
                            "refuses " + path + ", which belongs to another user. Change its owner if you trust the"
                                    + " files, or give the cache another disk.directory.",
                            null);
                }
            } finally {
                Files.delete(own);
            }
            Files.setPosixFilePermissions(path, OWNER_ONLY);
        }
    }

    private static FileChannel lock(Path path) throws IOException {
        FileChannel channel =
                FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw inUse(path, "another process");
            }
            return channel;
        } catch (OverlappingFileLockException e) {
            channel.close();
            throw inUse(path, "another copy of Larder in this JVM");
        } catch (IOException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    private static StoreException inUse(Path path, String user) {
        return StoreException.failure(
                "cannot use " + path + ", because " + user
                        + " has it open. Close that one first, or give each its own disk.directory.",
                null);
    }

    boolean hasFormat() throws IOException {
        return formatIn(path) == FORMAT;
    }

    void writeFormat() throws IOException {
        try (FileOutputStream file = new FileOutputStream(path.resolve("format").toFile())) {
            file.write(("larder-disk " + FORMAT + "\n").getBytes(ISO_8859_1));
            file.getFD().sync();
        }
    }

    /** A file that goes while this counts has a length of zero. */
    long dataBytes() {
        long bytes = 0;
        File[] files = data.toFile().listFiles();
        for (int i = 0; files != null && i < files.length; i++) {
            bytes += files[i].length();
        }
        return bytes;
    }

    /** In one step, as a kill sees it: a part of the files could hold outdated values. */
    void deleteData() throws IOException {
        emptyTrash();
        if (Files.exists(data)) {
            Files.move(data, path.resolve("trash"), StandardCopyOption.ATOMIC_MOVE);
            emptyTrash();
        }
    }

    void emptyTrash() throws IOException {
        deleteTree(path.resolve("trash"));
    }

    /** Gives the folder up, and with {@code delete} removes it. */
    void release(boolean delete) throws IOException {
        try (lock) {
            if (delete) {
                deleteTree(path);
            }
        } finally {
            IN_USE.remove(path);
        }
    }

    /** Follows no link. */
    static void deleteTree(Path root) throws IOException {
        if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(root)) {
                for (Path child : children) {
                    deleteTree(child);
                }
            }
        }
        Files.deleteIfExists(root);
    }
}
