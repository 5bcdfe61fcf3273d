package dev.larder.internal.copy.tape;

import dev.larder.internal.footprint.StoredForm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one value that no plan covers, in one real stream.
 *
 * <p>The bytes never leave this JVM, so whatever need not be copied stays in a table beside them: class descriptors,
 * whose parsing is most of what a small value costs, shared objects, and references to objects that plans build. In the
 * stream, a token stands for such an object. The token is a String, which is the quickest to read, and holds the
 * object's place in the table.
 */
final class SerializedParts implements StoredForm {
    /** Two of Unicode's noncharacters, which tell a token from text. */
    private static final String TOKEN_START = "\uFDD7\uFDE9";

    /** Up to this length a String is quicker to write than a token is to make. */
    private static final int SHORT_STRING = 128;

    private final byte[] bytes;
    private final Object[] table;

    private SerializedParts(byte[] bytes, Object[] table) {
        this.bytes = bytes;
        this.table = table;
    }

    private static String tokenFor(int place) {
        return new String(new char[] {
            TOKEN_START.charAt(0), TOKEN_START.charAt(1), (char) (place >>> Character.SIZE), (char) place
        });
    }

    /** Negative if the object does not look like a token. */
    private static int placeOf(@Nullable Object object) {
        return object instanceof String token && token.length() == 4 && token.startsWith(TOKEN_START)
                ? token.charAt(2) << Character.SIZE | token.charAt(3)
                : -1;
    }

    static final class Writer extends ObjectOutputStream {
        private final Freezer out;
        private final ByteArrayOutputStream buffer;
        private final List<Object> table = new ArrayList<>();

        /** The token, if any, for each place in the table. */
        private final List<@Nullable String> tokens = new ArrayList<>();

        Writer(Freezer out) throws IOException {
            this(out, new ByteArrayOutputStream(128));
        }

        private Writer(Freezer out, ByteArrayOutputStream buffer) throws IOException {
            super(buffer);
            this.out = out;
            this.buffer = buffer;
            enableReplaceObject(true);
        }

        SerializedParts finish() throws IOException {
            flush();
            return new SerializedParts(buffer.toByteArray(), table.toArray());
        }

        @Override
        public void writeUnshared(@Nullable Object object) throws IOException {
            // A second copy cannot be made of an object of which a plan has a part.
            out.fallBackToStream();
            super.writeUnshared(object);
        }

        @Override
        protected @Nullable Object replaceObject(@Nullable Object object) throws IOException {
            if (object instanceof IdentityHashMap) {
                // It would tell the stream's copy of a short String from the original that a plan shares.
                out.fallBackToStream();
            }
            Object standIn = object == null || isWrittenAsIs(object) ? null : out.standIn(object);
            if (standIn == null) {
                return object;
            }
            String token = tokenFor(table.size());
            table.add(standIn);
            tokens.add(token);
            return token;
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass descriptor) throws IOException {
            writePlaceOf(descriptor);
        }

        @Override
        protected void annotateProxyClass(Class<?> type) throws IOException {
            writePlaceOf(type);
        }

        private void writePlaceOf(Object entry) throws IOException {
            writeInt(table.size());
            table.add(entry);
            tokens.add(null);
        }

        @SuppressWarnings("ReferenceEquality")
        private boolean isWrittenAsIs(Object object) {
            int place = placeOf(object);
            if (place < 0) {
                return object instanceof String text && text.length() <= SHORT_STRING;
            }
            // The stream offers a token again when its object is written unshared.
            return place < tokens.size() && tokens.get(place) == object;
        }
    }

    static final class Reader extends ObjectInputStream {
        private final Object[] table;
        private final Thawer in;

        Reader(SerializedParts parts, Thawer in) throws IOException {
            super(new ByteArrayInputStream(parts.bytes));
            this.table = parts.table;
            this.in = in;
            enableResolveObject(true);
        }

        @Override
        protected @Nullable Object resolveObject(@Nullable Object object) {
            int place = placeOf(object);
            if (place < 0) {
                return object;
            }
            return table[place] instanceof Step.BackReference reference ? in.builtAt(reference.target) : table[place];
        }

        @Override
        protected ObjectStreamClass readClassDescriptor() throws IOException {
            return (ObjectStreamClass) table[readInt()];
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass descriptor) {
            return descriptor.forClass();
        }

        @Override
        protected Class<?> resolveProxyClass(String[] names) throws IOException {
            return (Class<?>) table[readInt()];
        }
    }
}
