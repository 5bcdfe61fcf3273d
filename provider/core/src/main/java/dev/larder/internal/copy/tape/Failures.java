package dev.larder.internal.copy.tape;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Reflection;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;

/** What users are told when a copy fails. Messages name classes only, as another exception's text may hold a value. */
public final class Failures {
    private static final String WAY_OUT =
            ", or store by reference: setStoreByValue(false) in code, store-by-value = false in a configuration file.";

    private Failures() {}

    public static StoreException of(String subject, Throwable cause) {
        if (cause instanceof StoreException explained) {
            return explained;
        }
        if (cause instanceof StackOverflowError) {
            // The error is left out: its trace is a thousand equal frames.
            return tooDeep("for this thread's stack");
        }
        return StoreException.failure(
                "stores by value, but copying " + subject + " failed with "
                        + cause.getClass().getName() + ". Make it survive serialization" + WAY_OUT,
                cause);
    }

    public static StoreException notSerializable(Class<?> type, Throwable cause) {
        return StoreException.failure(
                "stores by value, but " + type.getName() + " is not Serializable. "
                        + (Reflection.isJdk(type) || type.isHidden()
                                ? "Put a Serializable type in its place"
                                : "Make it Serializable")
                        + WAY_OUT,
                cause);
    }

    public static StoreException unequalKey(Class<?> type) {
        return StoreException.failure(
                "stores by value, but a copy of a " + type.getTypeName() + " key does not equal the key, so no read"
                        + " could find its entry. Use a key with equals and hashCode in every part, such as a List"
                        + " or a String in place of an array" + WAY_OUT,
                null);
    }

    public static StoreException tooDeep(String limit) {
        return StoreException.failure(
                "stores by value, but a key or value is nested too deeply " + limit
                        + ". Hold long chains in a list or an array" + WAY_OUT,
                null);
    }

    /** What code reached by reflection threw: an unchecked throwable is thrown as it is, and any other returned. */
    public static IOException unwrap(Throwable thrown) {
        Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        if (cause instanceof Error error) {
            throw error;
        }
        if (cause instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        return cause instanceof IOException checked ? checked : new IOException(cause);
    }
}
