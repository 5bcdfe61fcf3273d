package dev.larder.internal.encoding;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Reflection;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.Modifier;

/** Refuses a part of a key whose {@code equals} looks at a field that is not stored: unequal keys would share an id. */
final class LossyKeys {
    private static final ClassValue<Boolean> MAY_LOSE_STATE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return !Reflection.isJdk(type)
                    && !AllowedClasses.isOfFramework(type)
                    && hasOwnEquals(type)
                    && hasUnstoredField(type);
        }
    };

    private LossyKeys() {}

    static void check(Object part, Serialization serialization) {
        if (MAY_LOSE_STATE.get(part.getClass()) && !part.equals(serialization.copy(part))) {
            throw StoreException.failure(
                    "refuses a key with a " + part.getClass().getName() + ", because that does not equal its"
                            + " serialized copy. Serialize every field that its equals uses.",
                    null);
        }
    }

    private static boolean hasOwnEquals(Class<?> type) {
        try {
            return !Reflection.isJdk(type.getMethod("equals", Object.class).getDeclaringClass());
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every class has equals", e);
        }
    }

    private static boolean hasUnstoredField(Class<?> type) {
        return Externalizable.class.isAssignableFrom(type)
                || Reflection.instanceFields(type).stream()
                        .anyMatch(field -> Modifier.isTransient(field.getModifiers())
                                || !Serializable.class.isAssignableFrom(field.getDeclaringClass()));
    }
}
