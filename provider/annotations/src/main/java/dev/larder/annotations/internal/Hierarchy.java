package dev.larder.annotations.internal;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A class with its supertypes, and which of their methods override which. */
final class Hierarchy {
    /** The classes from the most specific up, without Object; then the interfaces, each before those it extends. */
    private final List<Class<?>> types = new ArrayList<>();

    Hierarchy(Class<?> type) {
        for (Class<?> next = type; next != null && next != Object.class; next = next.getSuperclass()) {
            types.add(next);
        }
        List.copyOf(types).forEach(this::addInterfacesOf);
    }

    private void addInterfacesOf(Class<?> type) {
        for (Class<?> implemented : type.getInterfaces()) {
            types.remove(implemented);
            types.add(implemented);
            addInterfacesOf(implemented);
        }
    }

    static boolean sameErasure(Method first, Method second) {
        return first.getName().equals(second.getName())
                && Arrays.equals(first.getParameterTypes(), second.getParameterTypes());
    }

    List<Class<?>> types() {
        return types;
    }

    /** The methods of the source code: the compiler repeats annotations on the bridges that it adds. */
    Stream<Method> methods() {
        return types.stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> !method.isSynthetic());
    }

    /** For each method that an instance has, the declaration that runs and then those that it overrides. */
    Collection<List<Method>> overrideChains() {
        Map<Type, Type> typeArguments = typeArguments();
        Map<Object, List<Method>> chains = new LinkedHashMap<>();
        methods().forEach(method -> {
            boolean overridable = (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
            Object signature = overridable ? signatureOf(method, typeArguments) : method;
            chains.computeIfAbsent(signature, unused -> new ArrayList<>()).add(method);
        });
        return chains.values();
    }

    private Map<Type, Type> typeArguments() {
        Map<Type, Type> arguments = new HashMap<>();
        for (Class<?> type : types) {
            Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Arrays.stream(type.getGenericInterfaces()))
                    .forEach(supertype -> {
                        if (supertype instanceof ParameterizedType generic) {
                            Type[] variables = ((Class<?>) generic.getRawType()).getTypeParameters();
                            for (int i = 0; i < variables.length; i++) {
                                // An inner class may hand its outer class's variable back to that class.
                                if (!variables[i].equals(generic.getActualTypeArguments()[i])) {
                                    arguments.put(variables[i], generic.getActualTypeArguments()[i]);
                                }
                            }
                        }
                    });
        }
        return arguments;
    }

    private static Signature signatureOf(Method method, Map<Type, Type> typeArguments) {
        return new Signature(
                method.getName(),
                Arrays.stream(method.getGenericParameterTypes())
                        .<Class<?>>map(type -> erase(type, typeArguments))
                        .toList());
    }

    private static Class<?> erase(Type type, Map<Type, Type> typeArguments) {
        if (type instanceof TypeVariable<?> variable) {
            return erase(typeArguments.getOrDefault(variable, variable.getBounds()[0]), typeArguments);
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType(), typeArguments).arrayType();
        }
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private record Signature(String name, List<Class<?>> parameterTypes) {}
}
