package dev.larder.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileVariantsTest extends Workspace {
    @ParameterizedTest
    @ValueSource(strings = {"every-key.conf", "caffeine.conf", "ehcache.xml", "cache2k.xml"})
    void filesAsPeopleSaveThemReadLikeCleanOnes(String name) {
        String clean = sample(name);
        String upperCase = clean;
        for (String value : List.of("true", "false", "sliding", "coarse", "minutes", "MiB", "3k", "30s", "10m")) {
            upperCase = upperCase.replace(value, value.toUpperCase(Locale.ROOT));
        }
        List<Object> expected = meaning(load(name, clean));

        for (String variant : List.of(
                "\uFEFF" + clean,
                clean.replace("\n", "\r\n"),
                clean.replace("\n", "\r"),
                clean.replace("  ", "\t"),
                upperCase)) {
            assertThat(meaning(load(name, variant))).isEqualTo(expected);
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void xmlHasTheEncodingThatItDeclares() {
        String clean = sample("ehcache.xml");

        assertThat(load(write("a.xml", clean.replace("UTF-8", "UTF-16").getBytes(UTF_16)))
                        .declaredCaches())
                .contains("bücher");
        assertThat(load(write("a.xml", clean.replace("UTF-8", "ISO-8859-1").getBytes(ISO_8859_1)))
                        .declaredCaches())
                .contains("bücher");
    }

    @Test
    void hoconInAnotherEncodingIsRefusedRatherThanMisread() {
        assertThatThrownBy(() -> load(write("a.conf", sample("every-key.conf").getBytes(ISO_8859_1))))
                .hasMessageContainingAll("a.conf", "Save it as UTF-8");
    }

    @Test
    void brokenFileIsNamedWithItsLine() {
        assertThatThrownBy(() -> load("a.xml", "<config>\n<cache></config>")).hasMessageContaining("a.xml, line 2");
        assertThatThrownBy(() -> load("a.conf", "larder {\n]")).hasMessageContaining("a.conf, line 2");
    }

    private static List<Object> meaning(ManagerSettings settings) {
        List<Object> meaning = new ArrayList<>(List.of(settings.memoryBudget(), cache(settings, "undeclared")));
        settings.declaredCaches().forEach(name -> meaning.add(List.of(name, cache(settings, name))));
        return meaning;
    }
}
