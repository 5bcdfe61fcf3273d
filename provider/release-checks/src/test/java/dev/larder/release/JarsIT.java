package dev.larder.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("dev.larder.release.Published#all")
class JarsIT {
    private final Published module;
    private final ModuleDescriptor descriptor;

    JarsIT(Published module) {
        this.module = module;
        descriptor = ModuleFinder.of(module.jar()).findAll().iterator().next().descriptor();
    }

    @Test
    void onlyTheApiIsExportedToUsers() {
        assertThat(descriptor.exports())
                .filteredOn(exports -> !exports.isQualified())
                .extracting(Exports::source)
                .containsExactlyInAnyOrderElementsOf(module.api());
    }

    @Test
    void aUsersModuleDoesNotNeedJSpecify() {
        assertThat(descriptor.requires())
                .filteredOn(requires -> requires.name().equals("org.jspecify"))
                .flatExtracting(Requires::modifiers)
                .containsExactly(Requires.Modifier.STATIC);
    }

    @Test
    void theSourcesJarHasTheSourceOfEveryClass() throws IOException {
        List<String> sources = entries(module.jar()).stream()
                .filter(name -> name.endsWith(".class") && !name.contains("$"))
                .map(name -> name.replace(".class", ".java"))
                .toList();

        assertThat(entries(module.file("-sources.jar"))).containsAll(sources);
    }

    @Test
    void theJavadocCoversTheApiAndNothingElse() throws IOException {
        List<String> summaries = module.api().stream()
                .map(name -> descriptor.name() + "/" + name.replace('.', '/') + "/package-summary.html")
                .toList();

        assertThat(entries(module.file("-javadoc.jar")))
                .contains(descriptor.name() + "/module-summary.html")
                .filteredOn(name -> name.endsWith("/package-summary.html"))
                .containsExactlyInAnyOrderElementsOf(summaries);
    }

    @Test
    void theBomManagesItAtThisVersion() throws IOException {
        assertThat(Files.readString(Path.of("../bom/pom.xml")))
                .contains("<version>" + System.getProperty("release.version") + "</version>")
                .contains("<artifactId>" + module.artifact() + "</artifactId>");
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
