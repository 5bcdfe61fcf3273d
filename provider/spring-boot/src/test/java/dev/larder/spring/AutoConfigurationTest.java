package dev.larder.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.larder.LarderCacheManager;
import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import dev.larder.spring.internal.boot.BootTypes;
import java.util.Properties;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

class AutoConfigurationTest {
    private final ApplicationContextRunner runner = Contexts.with();

    @Test
    void customizersRunInBootsOrder() {
        ApplicationContextRunner withProperties = Contexts.customized(
                runner,
                BootTypes.JCACHE_PROPERTIES_CUSTOMIZER,
                properties -> ((Properties) properties).setProperty("larder.defaults.max-entries", "3"));
        Contexts.customized(withProperties, BootTypes.JCACHE_MANAGER_CUSTOMIZER, target -> {
                    var manager = (javax.cache.CacheManager) target;
                    assertThat(manager.getCacheNames()).containsExactly("named");
                    assertThat(manager.getCache("vets")).isNull();
                    manager.createCache("vets", new MutableConfiguration<>().setStatisticsEnabled(true));
                })
                .withPropertyValues("spring.cache.cache-names=named")
                .run(context -> {
                    assertThat(Contexts.settings(context, "vets").isStatisticsEnabled())
                            .isTrue();
                    assertThat(Contexts.settings(context, "vets").getMaxEntries())
                            .hasValue(3);
                });
    }

    @Test
    void aConfigurationBeanIsForTheNamedCaches() {
        runner.withBean(LarderConfiguration.class, () -> new LarderConfiguration<>().setMaxEntries(4))
                .withPropertyValues("spring.cache.cache-names=named")
                .run(context -> assertThat(Contexts.settings(context, "named").getMaxEntries())
                        .hasValue(4));
    }

    @Test
    void theApplicationsOwnCacheManagerComesFirst() {
        runner.withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
                .withPropertyValues("spring.cache.caffeine.spec=weakKeys")
                .run(context -> {
                    assertThat(context).getBean(CacheManager.class).isInstanceOf(ConcurrentMapCacheManager.class);
                    context.getBean(Calls.class).plain("key", () -> "value");
                    assertThat(context.getBean(Calls.class).plain("key", Calls.cached()))
                            .isEqualTo("value");
                });
    }

    @Test
    void theApplicationsOwnJCacheManagerIsUsed() {
        javax.cache.CacheManager own = new LarderCachingProvider().getCacheManager();
        runner.withBean("own", javax.cache.CacheManager.class, () -> own).run(context -> {
            assertThat(context).hasSingleBean(javax.cache.CacheManager.class);
            assertThat(context.getBean(LarderSpringCacheManager.class).getCacheManager())
                    .isSameAs(own);
        });
    }

    @Test
    void theTypeOfCacheIsHeeded() {
        runner.withPropertyValues("spring.cache.type=none")
                .run(context -> assertThat(context).getBean(CacheManager.class).isInstanceOf(NoOpCacheManager.class));
        runner.withPropertyValues("spring.cache.type=caffeine")
                .run(context ->
                        assertThat(context).getBean(CacheManager.class).isInstanceOf(CaffeineCacheManager.class));
        runner.withPropertyValues("spring.cache.type=caffeine")
                .withClassLoader(new FilteredClassLoader(Caffeine.class))
                .run(context ->
                        assertThat(context).getBean(CacheManager.class).isInstanceOf(LarderSpringCacheManager.class));
        runner.withPropertyValues("spring.cache.type=simple", "spring.cache.jcache.provider=com.other.Provider")
                .run(context -> assertThat(context).doesNotHaveBean(javax.cache.CacheManager.class));
    }

    @Test
    void withoutEnableCachingThereIsOnlyTheJCacheManager() {
        Contexts.withoutCaching()
                .run(context -> assertThat(context)
                        .doesNotHaveBean(CacheManager.class)
                        .hasSingleBean(LarderCacheManager.class));
    }

    @Test
    void aCaffeineBeanIsNotPassedOverInSilence() {
        runner.withBean("builder", Caffeine.class, Caffeine::newBuilder)
                .run(context -> Contexts.assertStartFails(context, "'builder'", "larder.defaults"));
        runner.withBean(
                        "builder",
                        Caffeine.class,
                        Caffeine::newBuilder,
                        definition -> ((AbstractBeanDefinition) definition).setDefaultCandidate(false))
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void testContextsNeitherSeeNorCloseEachOthersCaches() throws Exception {
        TestContext first = new TestContextManager(First.class).getTestContext();
        TestContext second = new TestContextManager(Second.class).getTestContext();
        try {
            var firstManager = first.getApplicationContext().getBean(javax.cache.CacheManager.class);
            first.getApplicationContext().getBean(Calls.class).plain("key", () -> "first");
            Calls calls = second.getApplicationContext().getBean(Calls.class);
            assertThat(calls.plain("key", () -> "second")).isEqualTo("second");

            first.markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);

            assertThat(firstManager.isClosed()).isTrue();
            assertThat(calls.plain("key", Calls.cached())).isEqualTo("second");
        } finally {
            second.markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);
        }
    }

    @Test
    @Tag("newest-boot")
    void theContextCanBeProcessedAheadOfTime() {
        var generation = new DefaultGenerationContext(
                new NameGenerator(ClassName.get(getClass())), new InMemoryGeneratedFiles());
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(Application.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }

        assertThat(generation.getRuntimeHints())
                .matches(RuntimeHintsPredicates.resource().forResource("larder.conf"))
                .matches(RuntimeHintsPredicates.proxies()
                        .forInterfaces(BootTypes.HEALTH_INDICATOR.find(null).orElseThrow()));
    }

    @Configuration(proxyBeanMethods = false)
    @Import(Contexts.Caching.class)
    @ImportAutoConfiguration(LarderAutoConfiguration.class)
    static class Application {}

    @SpringBootTest(
            classes = Application.class,
            properties = {"spring.cache.cache-names=things", "spring.main.banner-mode=off"})
    static class First {}

    @SpringBootTest(
            classes = Application.class,
            properties = {"spring.cache.cache-names=things,more", "spring.main.banner-mode=off"})
    static class Second {}
}
