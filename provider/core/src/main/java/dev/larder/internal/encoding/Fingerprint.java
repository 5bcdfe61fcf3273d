package dev.larder.internal.encoding;

import java.io.IOException;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SHA-256 digest that names a composite key. Equal keys give equal digests, which their serial forms do not.
 *
 * <p>Each object is digested with the objects it refers to replaced by their own digests, so it does not matter which
 * parts are shared. Lists, sets and maps count by their content alone, as their {@code equals} does. A class counts by
 * its name. One instance digests one key.
 */
final class Fingerprint {
    /** The serial stand-ins of {@code List.of} and its kin, and of enum sets. */
    private static final Set<String> COLLECTION_PROXIES =
            Set.of("java.util.CollSer", "java.util.EnumSet$SerializationProxy");

    private static final byte[] NULL = new byte[32];

    private final AllowedClasses allowed;
    private final Serialization serialization;

    /** Finished objects; an unfinished one has a digest of its depth, which is what a cycle back to it counts as. */
    private final IdentityHashMap<Object, byte[]> known = new IdentityHashMap<>(8);

    /** One array for each digest, so that a stream sees equal parts as the same part. */
    private final Map<ByteBuffer, byte[]> distinct = new HashMap<>();

    private int depth;

    private Fingerprint(AllowedClasses allowed, Serialization serialization) {
        this.allowed = allowed;
        this.serialization = serialization;
    }

    static byte[] of(Object key, AllowedClasses allowed, Serialization serialization) {
        try {
            return new Fingerprint(allowed, serialization).digest(key);
        } catch (IOException e) {
            throw Serialization.unwritable(e);
        } catch (StackOverflowError e) {
            throw Limits.tooDeep();
        }
    }

    private byte[] digest(@Nullable Object object) throws IOException {
        if (object == null) {
            return NULL;
        }
        byte[] digest = known.get(object);
        if (digest == null) {
            Limits.checkDepth(++depth);
            known.put(object, ByteBuffer.allocate(NULL.length).putInt(depth).array());
            byte[] fresh = compute(object);
            digest = distinct.computeIfAbsent(ByteBuffer.wrap(fresh), unused -> fresh);
            known.put(object, digest);
            depth--;
        }
        return digest;
    }

    @SuppressWarnings({"JavaUtilDate", "UndefinedEquals"}) // A java.sql.Date equals the plain Date of its time.
    private byte[] compute(Object object) throws IOException {
        if (object instanceof String text) {
            return start('T').digest(Parts.ofChars(text));
        } else if (object instanceof Long number) {
            return ofLongs('J', number);
        } else if (object instanceof Integer number) {
            return ofLongs('I', number);
        } else if (object instanceof List<?> list) {
            return ofParts('L', list, false);
        } else if (object instanceof Set<?> set) {
            return ofParts('S', set, true);
        } else if (object instanceof Map<?, ?> map) {
            List<Object> entries = new ArrayList<>();
            map.forEach((key, value) -> entries.add(Arrays.asList(key, value)));
            return ofParts('M', entries, true);
        } else if (object instanceof Map.Entry<?, ?> entry) {
            return ofParts('E', Arrays.asList(entry.getKey(), entry.getValue()), false);
        } else if (object instanceof Object[] array) {
            return ofParts('A', Arrays.asList(array), false);
        } else if (object instanceof BitSet bits) {
            return ofLongs('B', bits.toLongArray());
        } else if (object instanceof Date date && date.equals(new Date(date.getTime()))) {
            return ofLongs('D', date.getTime());
        } else if (COLLECTION_PROXIES.contains(object.getClass().getName())) {
            return compute(serialization.copy(object));
        }
        return ofSerialForm(object);
    }

    private byte[] ofParts(char kind, Collection<?> parts, boolean unordered) throws IOException {
        List<byte[]> digests = new ArrayList<>(parts.size());
        for (Object part : parts) {
            digests.add(digest(part));
        }
        if (unordered) {
            digests.sort(Arrays::compareUnsigned);
        }
        MessageDigest digest = start(kind);
        digests.forEach(digest::update);
        return digest.digest();
    }

    private static byte[] ofLongs(char kind, long... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
        bytes.asLongBuffer().put(numbers);
        return start(kind).digest(bytes.array());
    }

    @SuppressWarnings("ReturnValueIgnored")
    private byte[] ofSerialForm(Object object) throws IOException {
        if (depth == 1) {
            // A key that keeps its hash in a field has then filled it, whether or not it was used before.
            object.hashCode();
        }
        MessageDigest digest = start('O');
        try (ShallowOutput output = new ShallowOutput(digest)) {
            output.writeRoot(object);
        }
        LossyKeys.check(object, serialization);
        return digest.digest();
    }

    static MessageDigest start(char kind) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update((byte) kind);
            return digest;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Writes one object's own state, and a digest in place of each object that it refers to. */
    private final class ShallowOutput extends Serialization.CheckedOutput {
        private boolean pastRoot;

        ShallowOutput(MessageDigest digest) throws IOException {
            super(new DigestOutputStream(OutputStream.nullOutputStream(), digest), allowed);
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass description) throws IOException {
            writeUTF(description.getName());
        }

        @Override
        protected Object replaceObject(Object object) throws IOException {
            if (pastRoot) {
                return digest(object);
            }
            pastRoot = true;
            return object;
        }
    }
}
