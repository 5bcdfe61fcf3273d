package dev.larder.annotations.internal;

import static dev.larder.annotations.internal.CachingMethod.misuse;
import static java.util.stream.Collectors.joining;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import javax.cache.CacheException;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** Decides which methods of a bean class cache, so that every container gives the same answer. */
public final class CachingMethods {
    private static final Set<Class<? extends Annotation>> CACHING_ANNOTATIONS =
            Set.of(CacheResult.class, CachePut.class, CacheRemove.class, CacheRemoveAll.class);

    /** By name, since each container has its own and may lack the others. */
    private static final Set<String> CONTAINER_CALLBACKS = Set.of("Inject", "PostConstruct", "PreDestroy");

    private CachingMethods() {}

    /**
     * Returns the caching methods that instances of the class have, inherited ones included.
     *
     * @throws CacheException if an annotation is misused, naming the method
     */
    public static List<CachingMethod<?>> of(Class<?> beanClass) {
        Hierarchy hierarchy = new Hierarchy(beanClass);
        if (hierarchy.methods().allMatch(method -> annotationsFor(method).isEmpty())) {
            return List.of();
        }
        List<CachingMethod<?>> found = new ArrayList<>();
        for (List<Method> chain : hierarchy.overrideChains()) {
            Method implementation = chain.get(0);
            // As elsewhere in Java, an override drops annotations. On an abstract method they would then mean nothing.
            chain.stream()
                    .filter(method -> method.equals(implementation) || Modifier.isAbstract(method.getModifiers()))
                    .filter(method -> !annotationsFor(method).isEmpty())
                    .findFirst()
                    .ifPresent(declaration -> {
                        checkInterceptable(beanClass, implementation);
                        found.add(new CachingMethod<>(
                                chain,
                                declaration,
                                onlyAnnotationFor(declaration),
                                defaultsFor(declaration, hierarchy)));
                    });
        }
        return found;
    }

    private static Annotation onlyAnnotationFor(Method method) {
        List<Annotation> annotations = annotationsFor(method);
        if (annotations.size() > 1) {
            String names = annotations.stream()
                    .map(annotation -> "@" + annotation.annotationType().getSimpleName())
                    .collect(joining(" and "));
            throw misuse(method, "has " + names + ", but a method can have only one caching annotation. Keep one.");
        }
        return annotations.get(0);
    }

    /** The method's own caching annotations, or else those of its class. */
    private static List<Annotation> annotationsFor(Method method) {
        List<Annotation> own = annotationsOn(method);
        if (!own.isEmpty()) {
            return own;
        }
        return annotationsOn(method.getDeclaringClass()).stream()
                .filter(annotation -> isBusinessMethod(method))
                .filter(annotation -> !(annotation instanceof CacheResult && method.getReturnType() == void.class))
                .toList();
    }

    private static List<Annotation> annotationsOn(AnnotatedElement element) {
        return Arrays.stream(element.getDeclaredAnnotations())
                .filter(annotation -> CACHING_ANNOTATIONS.contains(annotation.annotationType()))
                .toList();
    }

    private static boolean isBusinessMethod(Method method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0
                && Arrays.stream(method.getAnnotations())
                        .noneMatch(mark -> CONTAINER_CALLBACKS.contains(
                                mark.annotationType().getSimpleName()))
                && Arrays.stream(Object.class.getDeclaredMethods())
                        .noneMatch(inObject -> Hierarchy.sameErasure(inObject, method));
    }

    /** The nearest defaults on the way from the bean class up to the type that declares the method. */
    private static @Nullable CacheDefaults defaultsFor(Method declaration, Hierarchy hierarchy) {
        return hierarchy.types().stream()
                .filter(type -> declaration.getDeclaringClass().isAssignableFrom(type))
                .filter(type -> type.isAnnotationPresent(CacheDefaults.class))
                .findFirst()
                .map(type -> type.getAnnotation(CacheDefaults.class))
                .orElse(null);
    }

    /** Containers intercept by generating a subclass in the package of the bean class. */
    private static void checkInterceptable(Class<?> beanClass, Method method) {
        int obstacles = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        String obstacle;
        if (obstacles != 0) {
            obstacle = "it is " + Modifier.toString(obstacles) + ". Remove that modifier.";
        } else if (Modifier.isFinal(beanClass.getModifiers()) || beanClass.isSealed()) {
            obstacle = beanClass.getName() + " is final or sealed. Let that class be extended.";
        } else if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0
                && !method.getDeclaringClass().getPackageName().equals(beanClass.getPackageName())) {
            obstacle =
                    "it is package-private and " + beanClass.getName() + " is in another package. Make it protected.";
        } else {
            return;
        }
        throw misuse(method, "has a caching annotation but cannot be intercepted: " + obstacle);
    }
}
