package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Failures;
import java.io.OptionalDataException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * The constructors and private methods that serialization calls, from {@code sun.reflect.ReflectionFactory}. The JDK
 * exports that class for libraries such as this, but javac warns of any use of it, so it is called by name.
 */
final class SerialHooks {
    private SerialHooks() {}

    /** Makes an instance and runs only the constructor of the first superclass that is not Serializable. */
    static @Nullable Constructor<?> serializationConstructor(Class<?> type) {
        return (Constructor<?>) ask("newConstructorForSerialization", Class.class, type);
    }

    static @Nullable Constructor<?> externalizationConstructor(Class<?> type) {
        return (Constructor<?>) ask("newConstructorForExternalization", Class.class, type);
    }

    static @Nullable MethodHandle writeObject(Class<?> type) {
        return erased("writeObjectForSerialization", type);
    }

    static @Nullable MethodHandle readObject(Class<?> type) {
        return erased("readObjectForSerialization", type);
    }

    static @Nullable MethodHandle writeReplace(Class<?> type) {
        return erased("writeReplaceForSerialization", type);
    }

    static @Nullable MethodHandle readResolve(Class<?> type) {
        return erased("readResolveForSerialization", type);
    }

    /** What a stream throws when asked for an object while {@code length} bytes, or nothing at all, come next. */
    static OptionalDataException noObject(int length) {
        if (ask("newOptionalDataExceptionForSerialization", boolean.class, length == 0)
                instanceof OptionalDataException exception) {
            exception.length = length;
            return exception;
        }
        throw new IllegalStateException("ReflectionFactory made no OptionalDataException");
    }

    /** The handle takes and returns {@code Object} in place of every class. */
    private static @Nullable MethodHandle erased(String question, Class<?> type) {
        return ask(question, Class.class, type) instanceof MethodHandle hook
                ? hook.asType(hook.type().erase())
                : null;
    }

    private static @Nullable Object ask(String method, Class<?> parameter, Object argument) {
        try {
            Class<?> factory =
                    Class.forName("sun.reflect.ReflectionFactory", true, ClassLoader.getPlatformClassLoader());
            return factory.getMethod(method, parameter)
                    .invoke(factory.getMethod("getReflectionFactory").invoke(null), argument);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Copying needs the module jdk.unsupported", Failures.unwrap(e));
        }
    }
}
