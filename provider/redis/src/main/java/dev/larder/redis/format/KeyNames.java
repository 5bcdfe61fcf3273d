package dev.larder.redis.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.larder.internal.encoding.EntryId;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The names of one cache's keys on the server.
 *
 * <p>Each starts with {@code larder:{name:partition}}, or with {@code larder:prefix:{name:partition}}. The name is
 * escaped down to letters, digits and {@code ._-%}, and the prefix may also have colons. So no cache's keys start like
 * another's, match as a pattern, or have another hash tag.
 */
public final class KeyNames {
    private final String prefix;
    private final byte[] prefixBytes;
    private final byte[][] entryPrefixes;

    public KeyNames(@Nullable String keyPrefix, String cacheName, int partitions) {
        prefix = start(keyPrefix) + "{" + escape(cacheName, "._-") + ":";
        prefixBytes = prefix.getBytes(US_ASCII);
        entryPrefixes = new byte[partitions][];
        Arrays.setAll(entryPrefixes, partition -> ofPartition(partition, ":"));
    }

    /** What the keys of all caches with this {@code redis.key-prefix} start with. */
    public static String start(@Nullable String keyPrefix) {
        return keyPrefix == null ? "larder:" : "larder:" + escape(keyPrefix, "._-:") + ":";
    }

    private static String escape(String name, String keptPunctuation) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char unit = name.charAt(i);
            if (unit < 128 && (Character.isLetterOrDigit(unit) || keptPunctuation.indexOf(unit) >= 0)) {
                escaped.append(unit);
            } else {
                escaped.append('%').append(HexFormat.of().toHexDigits(unit));
            }
        }
        return escaped.toString();
    }

    /** A key of the partition. Only an entry's suffix starts with a colon. */
    public byte[] ofPartition(int partition, String suffix) {
        return (prefix + partition + "}" + suffix).getBytes(US_ASCII);
    }

    public int partitions() {
        return entryPrefixes.length;
    }

    public int partitionOf(EntryId id) {
        return id.partition(entryPrefixes.length);
    }

    public byte[] ofEntry(EntryId id) {
        byte[] start = entryPrefixes[partitionOf(id)];
        byte[] name = Arrays.copyOf(start, start.length + id.bytes().length);
        System.arraycopy(id.bytes(), 0, name, start.length, id.bytes().length);
        return name;
    }

    /** The {@code SCAN} pattern of all the cache's entries. */
    public String entryPattern() {
        return prefix + "*}:*";
    }

    /** The entry that a key on the server holds, or null if it holds none of this cache's. */
    public @Nullable EntryId idIn(byte[] name) {
        int tagEnd = prefixBytes.length;
        if (name.length < tagEnd || !Arrays.equals(name, 0, tagEnd, prefixBytes, 0, tagEnd)) {
            return null;
        }
        while (tagEnd < name.length && name[tagEnd] != '}') {
            tagEnd++;
        }
        if (tagEnd + 2 >= name.length) {
            return null;
        }
        EntryId id = new EntryId(Arrays.copyOfRange(name, tagEnd + 2, name.length));
        return Arrays.equals(name, ofEntry(id)) ? id : null;
    }
}
