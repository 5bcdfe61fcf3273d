package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.larder.annotations.elsewhere.PackagePrivateMethod;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What stops a container from starting. */
abstract class MisuseContract {
    private final Function<Class<?>[], Application> container;

    MisuseContract(Function<Class<?>[], Application> container) {
        this.container = container;
    }

    static Stream<Arguments> misuses() {
        return Stream.of(
                arguments(PutWithoutValue.class, "0 @CacheValue parameters"),
                arguments(PutWithTwoValues.class, "2 @CacheValue parameters"),
                arguments(ValueAsKey.class, "@CacheKey on its @CacheValue"),
                arguments(ValueWithoutPut.class, "only @CachePut uses"),
                arguments(TwoAnnotations.class, "@CacheResult and @CacheRemoveAll"),
                arguments(RemoveWithoutName.class, "names no cache"),
                arguments(RemoveAllWithoutName.class, "names no cache"),
                arguments(OneCacheForBoth.class, "both results and exceptions"),
                arguments(PrivateMethod.class, "it is private"),
                arguments(StaticMethod.class, "it is static"),
                arguments(FinalMethod.class, "it is final"),
                arguments(FinalClass.class, "is final or sealed"),
                arguments(InOtherPackage.class, "it is package-private"));
    }

    @ParameterizedTest
    @MethodSource("misuses")
    void misuseFailsAtStartUpAndNamesTheMethod(Class<?> beanClass, String problem) {
        assertThatThrownBy(() -> container.apply(new Class<?>[] {beanClass}).close())
                .hasMessageContainingAll(".misused(", problem);
    }

    public static class PutWithoutValue {
        @CachePut(cacheName = "c")
        public void misused(String id) {}
    }

    public static class PutWithTwoValues {
        @CachePut(cacheName = "c")
        public void misused(@CacheValue String first, @CacheValue String second) {}
    }

    public static class ValueAsKey {
        @CachePut(cacheName = "c")
        public void misused(@CacheKey @CacheValue String value) {}
    }

    public static class ValueWithoutPut {
        @CacheRemove(cacheName = "c")
        public void misused(@CacheValue String value) {}
    }

    public static class TwoAnnotations {
        @CacheResult
        @CacheRemoveAll(cacheName = "c")
        public void misused() {}
    }

    public static class RemoveWithoutName {
        @CacheRemove
        public void misused(String id) {}
    }

    public static class RemoveAllWithoutName {
        @CacheRemoveAll
        public void misused() {}
    }

    public static class OneCacheForBoth {
        @CacheResult(cacheName = "c", exceptionCacheName = "c")
        public void misused() {}
    }

    public static class PrivateMethod {
        @CacheResult
        @SuppressWarnings("UnusedMethod")
        private void misused() {}
    }

    public static class StaticMethod {
        @CacheResult
        public static void misused() {}
    }

    public static class FinalMethod {
        @CacheResult
        public final void misused() {}
    }

    public static final class FinalClass {
        @CacheResult
        public void misused() {}
    }

    public static class InOtherPackage extends PackagePrivateMethod {}
}
