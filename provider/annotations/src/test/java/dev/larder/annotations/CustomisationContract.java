package dev.larder.annotations;

import static java.util.Locale.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheInvocationContext;
import javax.cache.annotation.CacheInvocationParameter;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheKeyInvocationContext;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import javax.cache.annotation.GeneratedCacheKey;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The application's own key generators and resolvers. */
abstract class CustomisationContract extends Contract {
    private Customised bean;
    private Journal journal;

    CustomisationContract(Function<Class<?>[], Application> container) {
        super(container, Customised.class, Journal.class, IgnoringCase.class, NoKey.class, PerTenant.class);
    }

    @BeforeEach
    void newBean() {
        bean = application.get(Customised.class);
        journal = application.get(Journal.class);
    }

    @Test
    void generatorFromTheDefaultsMakesTheKeysOfAllAnnotations() {
        assertThat(List.of(bean.find("a"), bean.find("A"))).containsOnly("a#1");
        bean.save(0, "A", "saved");
        assertThat(manager().getCache("custom").get(new Name("a"))).isEqualTo("saved");
        bean.forget("A");
        assertThat(valuesIn("custom")).isEmpty();
    }

    @Test
    void generatorSeesTheWholeCall() throws Exception {
        bean.save(7, "a", "saved");
        CacheKeyInvocationContext<?> call = journal.call;

        assertThat(call.getTarget()).isSameAs(bean);
        assertThat(call.getMethod())
                .isEqualTo(Customised.class.getMethod("save", int.class, String.class, String.class));
        assertThat(call.getCacheName()).isEqualTo("custom");
        assertThat(call.getCacheAnnotation()).isInstanceOf(CachePut.class);
        assertThat(call.getAnnotations())
                .containsExactly(call.getCacheAnnotation())
                .isUnmodifiable();
        assertThat(call.getAllParameters())
                .extracting(CacheInvocationParameter::getValue)
                .containsExactly(7, "a", "saved");
        assertThat(call.getAllParameters()[0].getRawType()).isEqualTo(int.class);
        assertThat(call.getKeyParameters())
                .extracting(CacheInvocationParameter::getParameterPosition)
                .containsExactly(1);
        assertThat(call.getValueParameter().getValue()).isEqualTo("saved");
        assertThat(call.getValueParameter().getAnnotations())
                .isUnmodifiable()
                .singleElement()
                .isInstanceOf(CacheValue.class);
        assertThat(call.unwrap(CacheInvocationContext.class) == call).isTrue();
        assertThatThrownBy(() -> call.unwrap(String.class)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void parameterArraysAreCopiesAndOnlyPutHasAValue() {
        bean.find("a");
        journal.call.getAllParameters()[0] = null;
        journal.call.getKeyParameters()[0] = null;
        assertThat(journal.call.getAllParameters()).doesNotContainNull();
        assertThat(journal.call.getKeyParameters()).doesNotContainNull();
        assertThat(journal.call.getValueParameter()).isNull();
    }

    @Test
    void generatorOnTheMethodWinsAndMustNotReturnNull() {
        assertThatThrownBy(() -> bean.keyless("a"))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll(NoKey.class.getName(), "Customised.keyless(java.lang.String)");
    }

    @Test
    void factoryIsAskedOnceAndItsResolverOnEveryCall() {
        assertThat(List.of(bean.perTenant("x", "a"), bean.perTenant("y", "a"), bean.perTenant("x", "a")))
                .containsExactly("a#1", "a#2", "a#1");
        assertThat(manager().getCacheNames()).containsExactlyInAnyOrder("x/custom", "y/custom");
        assertThat(journal.resolversMade).containsOnlyOnce("perTenant").doesNotContain("exceptions of perTenant");
    }

    @Test
    void factoryResolvesTheExceptionCache() {
        assertThatThrownBy(() -> bean.failing("x")).isInstanceOf(IOException.class);
        assertThat(valuesIn("x/failures")).singleElement().isInstanceOf(IOException.class);
    }

    @Test
    void removeAllUsesTheFactory() {
        bean.perTenant("x", "a");
        bean.perTenant("y", "a");
        bean.forgetTenant("x");
        assertThat(valuesIn("x/custom")).isEmpty();
        assertThat(valuesIn("y/custom")).hasSize(1);
    }

    @Singleton
    public static class Journal {
        final List<String> resolversMade = new ArrayList<>();
        CacheKeyInvocationContext<?> call;
    }

    record Name(String text) implements GeneratedCacheKey {}

    public static class IgnoringCase implements CacheKeyGenerator {
        @Inject
        Journal journal;

        @Override
        public GeneratedCacheKey generateCacheKey(CacheKeyInvocationContext<? extends Annotation> call) {
            journal.call = call;
            return new Name(call.getKeyParameters()[0].getValue().toString().toLowerCase(ROOT));
        }
    }

    /** As a subclass, it also has the type of the other generator. */
    public static class NoKey extends IgnoringCase {
        @Override
        public GeneratedCacheKey generateCacheKey(CacheKeyInvocationContext<? extends Annotation> call) {
            return null;
        }
    }

    public static class PerTenant implements CacheResolverFactory {
        @Inject
        Journal journal;

        @Override
        public CacheResolver getCacheResolver(CacheMethodDetails<? extends Annotation> method) {
            journal.resolversMade.add(method.getMethod().getName());
            return new TenantResolver(method.getCacheName());
        }

        @Override
        public CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
            journal.resolversMade.add("exceptions of " + method.getMethod().getName());
            return new TenantResolver(method.getCacheAnnotation().exceptionCacheName());
        }
    }

    record TenantResolver(String cacheName) implements CacheResolver {
        @Override
        public <K, V> Cache<K, V> resolveCache(CacheInvocationContext<? extends Annotation> call) {
            String name = call.getAllParameters()[0].getValue() + "/" + cacheName;
            Cache<K, V> cache = manager().getCache(name);
            return cache != null ? cache : manager().createCache(name, new MutableConfiguration<>());
        }
    }

    @CacheDefaults(cacheName = "custom", cacheKeyGenerator = IgnoringCase.class)
    public static class Customised extends Counting {
        @CacheResult
        public String find(String id) {
            return answer(id);
        }

        @CachePut
        public void save(int attempt, @CacheKey String id, @CacheValue String value) {}

        @CacheRemove
        public void forget(String id) {}

        @CacheResult(cacheKeyGenerator = NoKey.class)
        public String keyless(String id) {
            return id;
        }

        @CacheResult(cacheResolverFactory = PerTenant.class)
        public String perTenant(String tenant, @CacheKey String id) {
            return answer(id);
        }

        @CacheResult(cacheResolverFactory = PerTenant.class, exceptionCacheName = "failures")
        public String failing(String tenant) throws IOException {
            throw new IOException();
        }

        @CacheRemoveAll(cacheResolverFactory = PerTenant.class)
        public void forgetTenant(String tenant) {}
    }
}
