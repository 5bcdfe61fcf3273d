package dev.larder.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.Codec;
import dev.larder.Page;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns one cache's keys and values into bytes and back. The first byte of an encoding says what the rest is. */
public final class Encoding {
    private static final byte STRING = 's';
    private static final byte INTEGER = 'i';
    private static final byte LONG = 'l';
    private static final byte UNIQUE_ID = 'u';
    private static final byte BYTES = 'b';
    private static final byte SERIALIZED = 'j';
    private static final byte BY_CODEC = 'c';
    private static final byte PAGE_BY_CODEC = 'p';

    private static final int LONGEST_PLAIN_ID = 512;

    private final AllowedClasses allowed;
    private final Serialization serialization;
    private final @Nullable Codec codec;

    public Encoding(AllowedClasses allowed, ClassLoader loader, @Nullable Codec codec) {
        this.allowed = allowed;
        this.serialization = new Serialization(allowed, loader);
        this.codec = codec;
    }

    /** The id of a key's entry, which is the same for equal keys on every node. */
    public EntryId idOf(Object key) {
        if (key instanceof PageKey) {
            return digestId(EntryId.PAGE, Fingerprint.of(key, allowed, serialization));
        }
        byte[] plain = codec == null ? asText(key) : encode(key);
        if (plain == null) {
            return digestId(EntryId.DIGEST, Fingerprint.of(key, allowed, serialization));
        }
        return plain.length <= LONGEST_PLAIN_ID
                ? new EntryId(plain)
                : digestId(EntryId.DIGEST, Fingerprint.start('P').digest(plain));
    }

    private static EntryId digestId(byte tag, byte[] digest) {
        return new EntryId(tagged(tag, Base64.getUrlEncoder().withoutPadding().encode(digest)));
    }

    public Payload encodeValue(Object value) {
        return new Payload(encode(value));
    }

    /** The encoded key that the entry has to carry, or null if its id says it all. */
    public byte @Nullable [] carriedKey(EntryId id, Object key) {
        if (!id.isDigest()) {
            return null;
        }
        return id.isPage() ? serialization.write(SERIALIZED, key) : encode(key);
    }

    /** What to store for a value, given the result of {@link #carriedKey}. */
    public static byte[] join(byte @Nullable [] carriedKey, Payload value) {
        return carriedKey == null ? value.valueAlone() : value.behindKey(carriedKey);
    }

    public Object decodeValue(Payload payload) {
        return decode(payload.bytes(), payload.valueStart(), payload.bytes().length, codec);
    }

    /** The key of an entry; the payload is needed only if the id is a digest. */
    public Object decodeKey(EntryId id, @Nullable Payload payload) {
        if (!id.isDigest()) {
            return decode(id.bytes(), 0, id.bytes().length, codec);
        }
        if (payload == null) {
            throw Limits.damaged(null);
        }
        return decode(payload.bytes(), payload.keyStart(), payload.valueStart(), id.isPage() ? null : codec);
    }

    private byte[] encode(Object object) {
        if (codec != null) {
            return object instanceof Page<?> page ? encodePage(page, codec) : tagged(BY_CODEC, apply(codec, object));
        }
        if (object instanceof byte[] bytes) {
            return tagged(BYTES, bytes);
        }
        byte[] text = asText(object);
        return text != null ? text : serialization.write(SERIALIZED, object);
    }

    private static byte @Nullable [] asText(Object object) {
        byte tag;
        if (object instanceof String text && isWellFormed(text)) {
            tag = STRING;
        } else if (object instanceof Long) {
            tag = LONG;
        } else if (object instanceof Integer) {
            tag = INTEGER;
        } else if (object instanceof UUID) {
            tag = UNIQUE_ID;
        } else {
            return null;
        }
        return tagged(tag, object.toString().getBytes(UTF_8));
    }

    /** UTF-8 has no form for half a surrogate pair. */
    private static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    private static byte[] tagged(byte tag, byte[] body) {
        Limits.checkSize(body.length + 1L);
        byte[] bytes = new byte[body.length + 1];
        bytes[0] = tag;
        System.arraycopy(body, 0, bytes, 1, body.length);
        return bytes;
    }

    /** A codec is given users' objects alone: the continuation and then each item go behind their lengths. */
    private static byte[] encodePage(Page<?> page, Codec itemCodec) {
        List<byte[]> parts = new ArrayList<>();
        String continuation = page.continuation();
        if (continuation != null && !isWellFormed(continuation)) {
            throw StoreException.failure(
                    "cannot store a page whose continuation has half a surrogate pair. Give well-formed text.", null);
        }
        parts.add(continuation == null ? new byte[0] : tagged(STRING, continuation.getBytes(UTF_8)));
        page.items().forEach(item -> parts.add(apply(itemCodec, item)));
        long size = 1
                + parts.stream()
                        .mapToLong(part -> Integer.BYTES + (long) part.length)
                        .sum();
        Limits.checkSize(size);
        ByteBuffer bytes = ByteBuffer.allocate((int) size).put(PAGE_BY_CODEC);
        parts.forEach(part -> bytes.putInt(part.length).put(part));
        return bytes.array();
    }

    private static byte[] apply(Codec codec, Object object) {
        try {
            return codec.encode(object);
        } catch (RuntimeException e) {
            throw StoreException.failure(
                    "has a codec that failed to encode a " + object.getClass().getName() + ". See the cause.", e);
        }
    }

    private Object decode(byte[] bytes, int from, int to, @Nullable Codec expected) {
        Limits.checkSize(to - from);
        if (from == to) {
            throw Limits.damaged(null);
        }
        byte tag = bytes[from];
        int body = from + 1;
        // A cache with a codec never deserialises a value, whatever the server says it is.
        if ((tag == BY_CODEC || tag == PAGE_BY_CODEC) != (expected != null)) {
            throw StoreException.failure(
                    "found an entry on Redis in another encoding. Give every node the same codec, or clear the cache.",
                    null);
        }
        try {
            if (expected != null) {
                return tag == BY_CODEC
                        ? undo(expected, Arrays.copyOfRange(bytes, body, to))
                        : decodePage(ByteBuffer.wrap(bytes, body, to - body), expected);
            }
            return switch (tag) {
                case STRING -> new String(bytes, body, to - body, UTF_8);
                case INTEGER -> Integer.valueOf(new String(bytes, body, to - body, UTF_8));
                case LONG -> Long.valueOf(new String(bytes, body, to - body, UTF_8));
                case UNIQUE_ID -> UUID.fromString(new String(bytes, body, to - body, UTF_8));
                case BYTES -> Arrays.copyOfRange(bytes, body, to);
                case SERIALIZED -> serialization.read(bytes, body, to);
                default -> throw Limits.damaged(null);
            };
        } catch (IllegalArgumentException e) {
            throw Limits.damaged(e);
        }
    }

    private static Page<?> decodePage(ByteBuffer bytes, Codec itemCodec) {
        byte[] first = nextPart(bytes);
        String continuation = first.length == 0 ? null : new String(first, 1, first.length - 1, UTF_8);
        List<Object> items = new ArrayList<>();
        while (bytes.hasRemaining()) {
            items.add(undo(itemCodec, nextPart(bytes)));
        }
        return new Page<>(items, continuation);
    }

    private static byte[] nextPart(ByteBuffer bytes) {
        int length = bytes.remaining() < Integer.BYTES ? -1 : bytes.getInt();
        if (length < 0 || length > bytes.remaining()) {
            throw Limits.damaged(null);
        }
        byte[] part = new byte[length];
        bytes.get(part);
        return part;
    }

    private static Object undo(Codec codec, byte[] bytes) {
        try {
            return Objects.requireNonNull(codec.decode(bytes), "Codec.decode returned null");
        } catch (RuntimeException e) {
            throw StoreException.failure("has a codec that failed to decode bytes from Redis. See the cause.", e);
        }
    }
}
