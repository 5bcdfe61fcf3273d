package dev.larder.internal.support;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Facts about classes. */
public final class Reflection {
    private Reflection() {}

    @SuppressWarnings("ReferenceEquality")
    public static boolean isJdk(Class<?> type) {
        ClassLoader owner = type.getClassLoader();
        return owner == null || owner == ClassLoader.getPlatformClassLoader();
    }

    /** The fields of the class and of its superclasses. */
    public static List<Field> instanceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }
}
