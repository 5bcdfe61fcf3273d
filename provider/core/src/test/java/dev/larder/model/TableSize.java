package dev.larder.model;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import javax.cache.Cache;

/** Finds out when a cache's table grows, so that a race is known to meet a resize however the engine is tuned. */
public final class TableSize {
    private TableSize() {}

    /** Puts the keys from zero up into an empty cache, and returns the one that made its table grow for the nth time. */
    public static int keyThatGrows(Cache<Integer, Integer> cache, int times) {
        int grown = 0;
        for (int key = 0; key < 10_000; key++) {
            int before = buckets(cache);
            cache.put(key, key);
            if (before > 0 && buckets(cache) > before && ++grown == times) {
                return key;
            }
        }
        throw new AssertionError("The table did not grow");
    }

    /** The length of the longest array of nodes that the cache reaches through fields of Larder's own classes. */
    public static int buckets(Cache<?, ?> cache) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>(Set.of(cache));
        int longest = 0;
        while (!open.isEmpty()) {
            Object next = open.remove();
            if (next instanceof Object[] array
                    && next.getClass().getSimpleName().equals("Node[]")) {
                longest = Math.max(longest, array.length);
            }
            for (Class<?> type = next.getClass(); isInternal(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    Object value = Modifier.isStatic(field.getModifiers()) ? null : read(field, next);
                    if (value != null && seen.add(value)) {
                        open.add(value);
                    }
                }
            }
        }
        return longest;
    }

    private static boolean isInternal(Class<?> type) {
        return type.getName().startsWith("dev.larder.internal.");
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
