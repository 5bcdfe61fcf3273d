package dev.larder.internal.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.Codec;
import dev.larder.Page;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.TaggedPage;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's keys and values into bytes and back. The first byte of an encoding says what the rest is.
 *
 * <p>Whatever keeps bytes from becoming a key or a value is a {@link StoreException#undecodable}.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
public final class Encoding {
    private static final byte STRING = 's';
    private static final byte INTEGER = 'i';
    private static final byte LONG = 'l';
    private static final byte UNIQUE_ID = 'u';
    private static final byte BYTES = 'b';
    private static final byte SERIALIZED = 'j';
    private static final byte BY_CODEC = 'c';
    private static final byte PAGE_BY_CODEC = 'p';
    private static final byte JSON = 'o';
    private static final byte PAGE_OF_JSON = 'r';
    private static final byte TAGGED_PAGE = 't';
    private static final byte NOT_FOUND = 'n';

    private static final int LONGEST_PLAIN_ID = 512;

    /** A mark's key is stored as a page's key of this type, which no class has, so that every release skips it. */
    private static final String NOT_FOUND_TYPE = "";

    private final AllowedClasses allowed;
    private final Serialization serialization;
    private final @Nullable Codec codec;
    private final @Nullable Codec json;

    /** The built-in format, or else the user's codec for both keys and values. */
    public Encoding(AllowedClasses allowed, ClassLoader loader, @Nullable Codec codec) {
        this(allowed, loader, codec, null);
    }

    private Encoding(AllowedClasses allowed, ClassLoader loader, @Nullable Codec codec, @Nullable Codec json) {
        this.allowed = allowed;
        this.serialization = new Serialization(allowed, loader);
        this.codec = codec;
        this.json = json;
    }

    /**
     * The built-in format, with JSON in place of Java serialization for users' values.
     *
     * @param json fails with a {@link StoreException}
     */
    public static Encoding withJsonValues(AllowedClasses allowed, ClassLoader loader, Codec json) {
        return new Encoding(allowed, loader, null, json);
    }

    /** The id of a key's entry, which is the same for equal keys in every JVM. */
    public EntryId idOf(Object key) {
        if (key instanceof PageKey) {
            return digestId(EntryId.INTERNAL, Fingerprint.of(key, allowed, serialization));
        }
        if (key instanceof NotFoundKey mark) {
            return digestId(
                    EntryId.INTERNAL,
                    Fingerprint.start('N').digest(idOf(mark.item()).bytes()));
        }
        byte[] plain = codec == null ? asText(key) : encode(key);
        if (plain == null) {
            return digestId(EntryId.DIGEST, Fingerprint.of(key, allowed, serialization));
        }
        if (codec != null) {
            decodeEqual(key, plain);
        }
        return plain.length <= LONGEST_PLAIN_ID
                ? new EntryId(plain)
                : digestId(EntryId.DIGEST, Fingerprint.start('P').digest(plain));
    }

    private static EntryId digestId(byte tag, byte[] digest) {
        return new EntryId(tagged(tag, Base64.getUrlEncoder().withoutPadding().encode(digest)));
    }

    /** Bytes that lose a part of a key may be another key's too, whose value the caller would then get. */
    private Object decodeEqual(Object key, byte[] encoded) {
        Throwable cause = null;
        try {
            Object decoded = decode(encoded, 0, encoded.length, codec);
            if (Objects.deepEquals(key, decoded)) {
                return decoded;
            }
        } catch (StoreException e) {
            cause = e.getCause();
        }
        throw StoreException.failure(
                "refuses a key of " + key.getClass().getName() + ", because its codec does not give an equal key back."
                        + " Let the codec keep the key's type and all its fields, or use a String as the key.",
                cause);
    }

    /** Whether every key is {@code Serializable}. */
    boolean serializesKeys() {
        return codec == null;
    }

    /** Whether every value is {@code Serializable}. */
    boolean serializesValues() {
        return codec == null && json == null;
    }

    Object copyByCodec(Object key) {
        return decodeEqual(key, encode(key));
    }

    public Payload encodeValue(Object value) {
        return new Payload(valueBytes(value));
    }

    /** The encoded key that the entry has to carry, or null if its id says it all. */
    public byte @Nullable [] carriedKey(EntryId id, Object key) {
        if (!id.isDigest()) {
            return null;
        }
        if (key instanceof NotFoundKey mark) {
            Object[] item = {encode(mark.item())};
            return serialization.write(SERIALIZED, new PageKey(NOT_FOUND_TYPE, "", item, 0, null));
        }
        return id.isInternal() ? serialization.write(SERIALIZED, key) : encode(key);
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
        Object key = decode(payload.bytes(), payload.keyStart(), payload.valueStart(), id.isInternal() ? null : codec);
        if (key instanceof PageKey page && NOT_FOUND_TYPE.equals(page.type())) {
            if (page.parameters().length != 1 || !(page.parameters()[0] instanceof byte[] item)) {
                throw Limits.damaged(null);
            }
            return new NotFoundKey(decode(item, 0, item.length, codec));
        }
        return key;
    }

    private byte[] valueBytes(Object value) {
        if (value instanceof NotFoundKey.Mark mark) {
            return new byte[] {NOT_FOUND, (byte) (mark == NotFoundKey.Mark.BY_LOADER ? 0 : 1)};
        }
        if (value instanceof TaggedPage page) {
            byte[] bare = valueBytes(page.page());
            // A release that knows no tags stops reading at the end of the stream, and so finds the bare page.
            byte[] start = bare[0] == SERIALIZED ? bare : Parts.join(new byte[] {TAGGED_PAGE}, List.of(bare));
            return Parts.join(start, page.tags().stream().map(Parts::ofChars).toList());
        }
        if (json == null || AllowedClasses.isOfFramework(value.getClass())) {
            return encode(value);
        }
        if (value instanceof Page<?> page) {
            return encodePage(PAGE_OF_JSON, page, json::encode);
        }
        byte[] simple = asSimple(value);
        return simple != null ? simple : tagged(JSON, json.encode(value));
    }

    private byte[] encode(Object object) {
        Codec own = codec;
        if (own != null) {
            return object instanceof Page<?> page
                    ? encodePage(PAGE_BY_CODEC, page, item -> apply(own, item))
                    : tagged(BY_CODEC, apply(own, object));
        }
        byte[] simple = asSimple(object);
        return simple != null ? simple : serialization.write(SERIALIZED, object);
    }

    private static byte @Nullable [] asSimple(Object object) {
        return object instanceof byte[] bytes ? tagged(BYTES, bytes) : asText(object);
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
    private static byte[] encodePage(byte tag, Page<?> page, Function<Object, byte[]> itemEncoder) {
        List<byte[]> parts = new ArrayList<>();
        String continuation = page.continuation();
        if (continuation != null && !isWellFormed(continuation)) {
            throw StoreException.failure(
                    "cannot store a page whose continuation has half a surrogate pair. Give well-formed text.", null);
        }
        parts.add(continuation == null ? new byte[0] : tagged(STRING, continuation.getBytes(UTF_8)));
        page.items().forEach(item -> parts.add(itemEncoder.apply(item)));
        return Parts.join(new byte[] {tag}, parts);
    }

    private static byte[] apply(Codec codec, Object object) {
        try {
            return Objects.requireNonNull(codec.encode(object), "Codec.encode returned null");
        } catch (RuntimeException e) {
            throw StoreException.failure(
                    "has a codec that failed to encode a " + object.getClass().getName() + ". See the cause.", e);
        }
    }

    private Object decode(byte[] bytes, int from, int to, @Nullable Codec expected) {
        try {
            Limits.checkSize(to - from);
            if (from == to) {
                throw Limits.damaged(null);
            }
            ByteBuffer body = ByteBuffer.wrap(bytes, from + 1, to - from - 1);
            if (bytes[from] == NOT_FOUND && body.hasRemaining()) {
                return body.get() == 0 ? NotFoundKey.Mark.BY_LOADER : NotFoundKey.Mark.BY_FUNCTION;
            }
            if (bytes[from] == TAGGED_PAGE) {
                byte[] bare = Parts.next(body);
                if (bare.length > 0 && bare[0] == TAGGED_PAGE) {
                    throw Limits.damaged(null);
                }
                return withTags(decode(bare, 0, bare.length, expected), body);
            }
            // A cache with a codec never deserialises a value, whatever the server says it is.
            return expected == null ? decodeBuiltIn(bytes[from], body) : decodeByCodec(bytes[from], body, expected);
        } catch (IllegalArgumentException e) {
            throw Limits.damaged(e);
        } catch (StoreException e) {
            throw e.isUndecodable() ? e : StoreException.undecodable(String.valueOf(e.getMessage()), e.getCause());
        }
    }

    private Object decodeBuiltIn(byte tag, ByteBuffer body) {
        return switch (tag) {
            case STRING -> text(body);
            case INTEGER -> Integer.valueOf(text(body));
            case LONG -> Long.valueOf(text(body));
            case UNIQUE_ID -> UUID.fromString(text(body));
            case BYTES -> rest(body);
            case SERIALIZED -> deserialize(body);
            case JSON, PAGE_OF_JSON -> {
                if (json == null) {
                    throw otherEncoding();
                }
                yield tag == JSON ? json.decode(rest(body)) : decodePage(body, json::decode);
            }
            case BY_CODEC, PAGE_BY_CODEC -> throw otherEncoding();
            default -> throw Limits.damaged(null);
        };
    }

    private static Object decodeByCodec(byte tag, ByteBuffer body, Codec codec) {
        return switch (tag) {
            case BY_CODEC -> undo(codec, rest(body));
            case PAGE_BY_CODEC -> decodePage(body, item -> undo(codec, item));
            default -> throw otherEncoding();
        };
    }

    private static String text(ByteBuffer body) {
        return new String(body.array(), body.position(), body.remaining(), UTF_8);
    }

    private static byte[] rest(ByteBuffer body) {
        return Arrays.copyOfRange(body.array(), body.position(), body.limit());
    }

    private Object deserialize(ByteBuffer body) {
        ByteArrayInputStream stream = new ByteArrayInputStream(body.array(), body.position(), body.remaining());
        Object object = serialization.read(stream);
        return stream.available() == 0 ? object : withTags(object, body.position(body.limit() - stream.available()));
    }

    private static TaggedPage withTags(Object bare, ByteBuffer encodedTags) {
        if (!(bare instanceof Page<?> page)) {
            throw Limits.damaged(null);
        }
        return new TaggedPage(page, Parts.remaining(encodedTags, Parts::toChars));
    }

    private static Page<?> decodePage(ByteBuffer body, Function<byte[], Object> itemDecoder) {
        byte[] first = Parts.next(body);
        String continuation = first.length == 0 ? null : new String(first, 1, first.length - 1, UTF_8);
        return new Page<>(Parts.remaining(body, itemDecoder), continuation);
    }

    private static Object undo(Codec codec, byte[] bytes) {
        try {
            return Objects.requireNonNull(codec.decode(bytes), "Codec.decode returned null");
        } catch (Exception | LinkageError e) {
            throw StoreException.undecodable("has a codec that failed to decode stored bytes. See the cause.", e);
        }
    }

    private static StoreException otherEncoding() {
        return StoreException.undecodable(
                "found an entry in another encoding. Give every node the same codec and redis.values, or clear the"
                        + " cache.",
                null);
    }
}
