package dev.larder.internal.encoding;

import dev.larder.internal.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Java serialization, held to a cache's allowed classes and to the {@link Limits} in both directions. */
final class Serialization {
    private static final Class<?> REPEATING_LIST = Collections.nCopies(2, "").getClass();

    private final AllowedClasses allowed;
    private final ClassLoader loader;

    Serialization(AllowedClasses allowed, ClassLoader loader) {
        this.allowed = allowed;
        this.loader = loader;
    }

    /** The tag, then the object's stream. */
    byte[] write(byte tag, Object object) {
        BoundedBytes bytes = new BoundedBytes();
        bytes.write(tag);
        boolean mayPassLimits;
        try (CountingOutput output = new CountingOutput(bytes)) {
            output.writeRoot(object);
            mayPassLimits = output.mayPassLimits();
        } catch (IOException e) {
            throw unwritable(e);
        } catch (StackOverflowError e) {
            throw Limits.tooDeep();
        }
        byte[] written = bytes.toByteArray();
        if (mayPassLimits) {
            // Only a reader learns a stream's depth, and nothing may be stored that no node could read.
            readBack(written);
        }
        return written;
    }

    Object copy(Object object) {
        return readBack(write((byte) 0, object));
    }

    /** Here a failure is the fault of the caller's object, not of anything stored. */
    private Object readBack(byte[] written) {
        try {
            return read(new ByteArrayInputStream(written, 1, written.length - 1));
        } catch (StoreException e) {
            throw e.isUndecodable()
                    ? StoreException.failure(
                            "refuses an object that cannot be deserialized. See the cause, and fix the object's class.",
                            e.getCause())
                    : e;
        }
    }

    /** Leaves in the stream whatever follows the object. */
    Object read(ByteArrayInputStream bytes) {
        try (GuardedInput input = new GuardedInput(bytes, allowed, loader)) {
            return input.readRoot();
        } catch (StoreException e) {
            throw e;
        } catch (ClassNotFoundException e) {
            throw StoreException.undecodable(
                    "found a stored object whose class this JVM lacks. Deploy the same classes on every node.", e);
        } catch (InvalidClassException e) {
            throw StoreException.undecodable(
                    "found a stored object that was written by another version of its class. Give the class a"
                            + " serialVersionUID, or clear the cache.",
                    e);
        } catch (IOException | RuntimeException | LinkageError | AssertionError | InternalError e) {
            throw Limits.damaged(e);
        } catch (StackOverflowError e) {
            throw Limits.tooDeep();
        }
    }

    static StoreException unwritable(IOException cause) {
        String what = cause instanceof NotSerializableException
                ? cause.getMessage() + " is not Serializable. Make it Serializable or, on Redis, set a codec."
                : "an object could not be serialized. See the cause.";
        return StoreException.failure("stores its entries as bytes, but " + what, cause);
    }

    /** A stream that refuses the classes that a reader would. */
    static class CheckedOutput extends ObjectOutputStream {
        private final AllowedClasses allowed;
        private final List<Class<?>> written = new ArrayList<>();

        CheckedOutput(OutputStream target, AllowedClasses allowed) throws IOException {
            super(target);
            this.allowed = allowed;
            enableReplaceObject(true);
        }

        /** Checks at the end, because a stream that fails writes its exception, whose class would hide the cause. */
        final void writeRoot(Object root) throws IOException {
            writeObject(root);
            written.forEach(allowed::check);
        }

        @Override
        protected void annotateClass(Class<?> type) {
            written.add(type);
        }

        @Override
        protected void annotateProxyClass(Class<?> type) {
            allowed.checkProxy();
        }
    }

    private final class CountingOutput extends CheckedOutput {
        /** Objects and class descriptions; each can add at most one level of nesting. */
        private int parts;

        private boolean repeats;

        CountingOutput(OutputStream target) throws IOException {
            super(target, allowed);
        }

        @Override
        protected void annotateClass(Class<?> type) {
            super.annotateClass(type);
            parts++;
            repeats |= type == REPEATING_LIST;
        }

        @Override
        protected Object replaceObject(Object object) {
            if (!(object instanceof String)) {
                parts++;
            }
            return object;
        }

        boolean mayPassLimits() {
            return repeats || parts >= Limits.DEEPEST_NESTING - 2;
        }
    }
}
