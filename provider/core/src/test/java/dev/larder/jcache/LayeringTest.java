package dev.larder.jcache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayeringTest {

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.larder");

    @ParameterizedTest
    @ValueSource(strings = {"engine", "store", "concurrent"})
    void layersBelowTheRulesKnowNothingOfJCache(String layer) {
        noClasses()
                .that()
                .resideInAPackage("dev.larder.internal." + layer + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javax.cache..", "dev.larder.internal.jcache..")
                .check(CORE);
    }

    @Test
    void rulesKnowNoStoreButThroughItsInterface() {
        noClasses()
                .that()
                .resideInAPackage("dev.larder.internal.jcache..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.larder.internal.engine..", "dev.larder.internal.encoding..")
                .check(CORE);
    }

    @Test
    void coreKnowsNothingOfGuiceOrRedisClients() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.google.inject..", "io.lettuce..", "dev.larder.redis..")
                .check(CORE);
    }

    @Test
    void internalPackagesHaveNoCycle() {
        slices().matching("dev.larder.internal.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void everyInternalPackageIsSmallAndSaysWhatItIsFor() {
        Map<String, List<String>> byPackage = CORE.stream()
                .filter(type -> type.isTopLevelClass() && type.getPackageName().startsWith("dev.larder.internal"))
                .collect(Collectors.groupingBy(
                        JavaClass::getPackageName, Collectors.mapping(JavaClass::getSimpleName, Collectors.toList())));

        assertThat(byPackage)
                .allSatisfy((name, files) ->
                        assertThat(files).as(name).contains("package-info").hasSizeLessThanOrEqualTo(23));
    }
}
