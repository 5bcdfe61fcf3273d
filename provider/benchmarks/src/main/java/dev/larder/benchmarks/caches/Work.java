package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Operation;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.processor.EntryProcessor;
import org.jspecify.annotations.Nullable;

/** The operations that several suites time, and what a bare map does for those that it can. */
public enum Work implements Function<Fixture, Operation> {
    GET,
    PUT,
    /** Three gets to one put. */
    MIX,
    /** A get, and after a miss a put. */
    GET_OR_PUT,
    /** A remove and a put of one key, counted as one operation. */
    REMOVE_AND_INSERT,
    /** A processor that reads the value and sets another. */
    INVOKE,
    /** A put of a Long that the cache has never held. */
    PUT_NEW;

    @Override
    public Operation apply(Fixture fixture) {
        Cache<Object, Object> cache = fixture.cache();
        Inputs in = fixture.inputs();
        return switch (this) {
            case GET -> step -> cache.get(in.key(step));
            case PUT ->
                step -> {
                    cache.put(in.key(step), in.value(step));
                    return null;
                };
            case MIX ->
                step -> {
                    if ((step & 3) != 0) {
                        return cache.get(in.key(step));
                    }
                    cache.put(in.key(step), in.value(step >> 2));
                    return null;
                };
            case GET_OR_PUT ->
                step -> {
                    Object key = in.key(step);
                    Object value = cache.get(key);
                    if (value == null) {
                        cache.put(key, in.value(step));
                    }
                    return value;
                };
            case REMOVE_AND_INSERT ->
                step -> {
                    Object key = in.key(step);
                    boolean removed = cache.remove(key);
                    cache.put(key, in.value(step));
                    return removed;
                };
            case INVOKE -> {
                EntryProcessor<Object, Object, Object> toggle = toggle(in);
                Object[] noArguments = {};
                yield step -> cache.invoke(in.key(step), toggle, noArguments);
            }
            case PUT_NEW ->
                step -> {
                    cache.put(ThreadLocalRandom.current().nextLong(), in.value(step));
                    return null;
                };
        };
    }

    public static EntryProcessor<Object, Object, Object> toggle(Inputs in) {
        return (entry, arguments) -> {
            Object next = other(entry.getValue(), in);
            entry.setValue(next);
            return next;
        };
    }

    Operation onMap(ConcurrentMap<Object, Object> map, Inputs in) {
        return switch (this) {
            case GET -> step -> map.get(in.key(step));
            case PUT -> step -> map.put(in.key(step), in.value(step));
            case REMOVE_AND_INSERT ->
                step -> {
                    Object key = in.key(step);
                    Object removed = map.remove(key);
                    map.put(key, in.value(step));
                    return removed;
                };
            case INVOKE -> step -> map.compute(in.key(step), (key, value) -> other(value, in));
            case MIX, GET_OR_PUT, PUT_NEW -> throw new IllegalArgumentException("A map is not timed on " + this);
        };
    }

    @SuppressWarnings("ReferenceEquality") // The values are equal, and differ in identity alone.
    private static Object other(@Nullable Object value, Inputs in) {
        return value == in.value(0) ? in.value(1) : in.value(0);
    }
}
