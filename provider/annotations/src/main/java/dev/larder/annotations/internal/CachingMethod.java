package dev.larder.annotations.internal;

import static java.util.stream.Collectors.joining;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.jspecify.annotations.Nullable;

/**
 * All that reflection says about one caching method of one bean class, read once and checked.
 *
 * @param <A> the method's caching annotation
 */
public final class CachingMethod<A extends Annotation> implements CacheMethodDetails<A> {
    private final List<Method> overrideChain;
    private final Method declaration;
    private final A annotation;
    private final CacheSettings settings;
    private final String cacheName;
    private final Set<Annotation> annotations;

    final List<Class<?>> parameterTypes;
    final List<Set<Annotation>> parameterAnnotations;
    final int[] keyPositions;

    /** One position for {@code @CachePut}, and none otherwise. */
    final int[] valuePositions;

    /** The chain begins with the method that runs. The declaration is the one in it that bears the annotations. */
    CachingMethod(List<Method> overrideChain, Method declaration, A annotation, @Nullable CacheDefaults defaults) {
        this.overrideChain = overrideChain;
        this.declaration = declaration;
        this.annotation = annotation;
        settings = CacheSettings.of(annotation).orElse(defaults);
        cacheName = settings.cacheName().isEmpty() ? nameOf(declaration) : settings.cacheName();
        annotations = Set.of(declaration.getAnnotations());
        parameterTypes = List.of(declaration.getParameterTypes());
        parameterAnnotations = Arrays.stream(declaration.getParameterAnnotations())
                .map(Set::<Annotation>of)
                .toList();
        valuePositions = positions().filter(i -> has(i, CacheValue.class)).toArray();
        boolean keysMarked = positions().anyMatch(i -> has(i, CacheKey.class));
        keyPositions = positions()
                .filter(i -> keysMarked ? has(i, CacheKey.class) : !has(i, CacheValue.class))
                .toArray();
        checkParameters();
        checkCacheNames();
    }

    /** The method's name in messages, which is also the default name of its cache. */
    static String nameOf(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName()
                + Arrays.stream(method.getParameterTypes()).map(Class::getName).collect(joining(",", "(", ")"));
    }

    static CacheException misuse(Method method, String problem) {
        return new CacheException("Method " + nameOf(method) + " " + problem);
    }

    private void checkParameters() {
        if (!(annotation instanceof CachePut)) {
            if (valuePositions.length > 0) {
                throw misuse(declaration, "has a @CacheValue parameter, which only @CachePut uses. Remove the mark.");
            }
        } else if (valuePositions.length != 1) {
            throw misuse(
                    declaration,
                    "has @CachePut and " + valuePositions.length + " @CacheValue parameters. Mark exactly one.");
        } else if (has(valuePositions[0], CacheKey.class)) {
            throw misuse(
                    declaration,
                    "has @CacheKey on its @CacheValue parameter, which is never part of the key."
                            + " Remove @CacheKey; a cacheKeyGenerator can derive the key from the value.");
        }
    }

    private void checkCacheNames() {
        if (settings.hasResolverFactory()) {
            return; // What a name means is up to the application's resolvers.
        }
        if (annotation instanceof CacheResult result) {
            if (result.exceptionCacheName().equals(cacheName)) {
                throw misuse(
                        declaration,
                        "keeps both results and exceptions in cache \"" + cacheName
                                + "\". Give it another exceptionCacheName.");
            }
        } else if (!(annotation instanceof CachePut) && settings.cacheName().isEmpty()) {
            throw misuse(
                    declaration,
                    "names no cache to remove from. Set cacheName on the annotation or in @CacheDefaults.");
        }
    }

    IntStream positions() {
        return IntStream.range(0, parameterTypes.size());
    }

    private boolean has(int position, Class<? extends Annotation> mark) {
        return parameterAnnotations.get(position).stream().anyMatch(mark::isInstance);
    }

    CacheSettings settings() {
        return settings;
    }

    /** Returns the method that runs, which is the one to intercept. */
    public Method implementation() {
        return overrideChain.get(0);
    }

    /** Returns whether a method of the bean class is the implementation, or a compiler's bridge to it. */
    public boolean isEnteredThrough(Method method) {
        if (!method.isBridge()) {
            return method.equals(implementation());
        }
        return overrideChain.stream().anyMatch(overridden -> Hierarchy.sameErasure(overridden, method));
    }

    @Override
    public Method getMethod() {
        return declaration;
    }

    @Override
    public Set<Annotation> getAnnotations() {
        return annotations;
    }

    @Override
    public A getCacheAnnotation() {
        return annotation;
    }

    @Override
    public String getCacheName() {
        return cacheName;
    }

    @Override
    public String toString() {
        return nameOf(implementation());
    }
}
