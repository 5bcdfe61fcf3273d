package dev.larder.annotations.internal;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import javax.cache.annotation.CacheInvocationParameter;
import javax.cache.annotation.CacheKeyInvocationContext;
import org.jspecify.annotations.Nullable;

/** One call of a caching method, as key generators and resolvers see it. */
final class Invocation<A extends Annotation> implements CacheKeyInvocationContext<A> {
    private final CachingMethod<A> details;
    private final Object target;
    private final @Nullable Object[] arguments;

    Invocation(CachingMethod<A> details, Object target, @Nullable Object[] arguments) {
        this.details = details;
        this.target = target;
        this.arguments = arguments;
    }

    CachingMethod<A> details() {
        return details;
    }

    Object defaultKey() {
        return ArgumentsKey.of(arguments, details.keyPositions);
    }

    /** The argument that {@code @CachePut} stores. */
    @Nullable
    Object value() {
        return arguments[details.valuePositions[0]];
    }

    @Override
    public CacheInvocationParameter[] getKeyParameters() {
        return Arrays.stream(details.keyPositions).mapToObj(Parameter::new).toArray(CacheInvocationParameter[]::new);
    }

    @Override
    public @Nullable CacheInvocationParameter getValueParameter() {
        return details.valuePositions.length == 0 ? null : new Parameter(details.valuePositions[0]);
    }

    @Override
    public CacheInvocationParameter[] getAllParameters() {
        return details.positions().mapToObj(Parameter::new).toArray(CacheInvocationParameter[]::new);
    }

    @Override
    public Object getTarget() {
        return target;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        if (!type.isInstance(this)) {
            throw new IllegalArgumentException("The context of a call cannot be unwrapped to " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public Method getMethod() {
        return details.getMethod();
    }

    @Override
    public Set<Annotation> getAnnotations() {
        return details.getAnnotations();
    }

    @Override
    public A getCacheAnnotation() {
        return details.getCacheAnnotation();
    }

    @Override
    public String getCacheName() {
        return details.getCacheName();
    }

    private final class Parameter implements CacheInvocationParameter {
        private final int position;

        Parameter(int position) {
            this.position = position;
        }

        @Override
        public Class<?> getRawType() {
            return details.parameterTypes.get(position);
        }

        @Override
        public @Nullable Object getValue() {
            return arguments[position];
        }

        @Override
        public Set<Annotation> getAnnotations() {
            return details.parameterAnnotations.get(position);
        }

        @Override
        public int getParameterPosition() {
            return position;
        }
    }
}
