package dev.larder.internal.copy;

import dev.larder.internal.store.Copier;
import dev.larder.internal.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/** Store-by-value: every copy equals the result of a serialization round trip. */
public final class ValueCopier implements Copier {
    private final ClassLoader loader;

    public ValueCopier(ClassLoader loader) {
        this.loader = loader;
    }

    @Override
    public Object freeze(Object value) {
        if (value instanceof String || value instanceof Integer || value instanceof Long) {
            return value;
        }
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (NotSerializableException e) {
            throw StoreException.failure(
                    "stores by value, but " + e.getMessage()
                            + " is not Serializable. Make it Serializable or call setStoreByValue(false).",
                    e);
        } catch (IOException | StackOverflowError e) {
            throw failed(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object thaw(Object stored) {
        if (!(stored instanceof byte[] bytes)) {
            return stored;
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(type.getName(), false, loader);
                } catch (ClassNotFoundException e) {
                    return super.resolveClass(type);
                }
            }
        }) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException | StackOverflowError e) {
            throw failed(e);
        }
    }

    @Override
    public Object copy(Object key) {
        return thaw(freeze(key));
    }

    private static StoreException failed(Throwable cause) {
        return StoreException.failure("stores by value, but a copy failed. Call setStoreByValue(false).", cause);
    }
}
