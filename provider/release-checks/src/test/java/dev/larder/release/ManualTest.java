package dev.larder.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A Java fence follows a line {@code <!-- snippet: path/from/root/File.java#name -->}, and repeats the lines of that
 * file between {@code // snippet: name} and {@code // end snippet}, less their common indentation.
 */
class ManualTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Pattern MARKER =
            Pattern.compile("<!-- snippet: (\\S+/src/(?:main|test)/java/\\S+\\.java)#(\\S+) -->");

    static List<String> docs() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return files.map(file -> "docs/" + file.getFileName())
                    .filter(name -> name.endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    static Stream<String> pages() throws IOException {
        return Stream.concat(Stream.of("README.md", "CHANGELOG.md"), docs().stream());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaFenceEqualsCodeThatIsCompiled(String page) throws IOException {
        for (FencedCodeBlock fence : Page.read(ROOT.resolve(page)).javaFences()) {
            Matcher marker = MARKER.matcher(fence.getPrevious() instanceof HtmlBlock html ? html.getLiteral() : "");
            assertThat(marker.matches())
                    .as("%s has a snippet marker before%n%s", page, fence.getLiteral())
                    .isTrue();
            assertThat(fence.getLiteral().stripTrailing())
                    .as("%s in %s", marker.group(), page)
                    .isEqualTo(region(ROOT.resolve(marker.group(1)), marker.group(2)));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkLeadsToAFileOrHeading(String page) throws IOException {
        Path file = ROOT.resolve(page);
        for (String destination : Page.read(file).destinations()) {
            URI link = URI.create(destination);
            if (link.isAbsolute()) {
                continue;
            }
            Path target = link.getPath().isEmpty() ? file : file.resolveSibling(link.getPath());
            assertThat(target).as("%s links to %s", page, link).exists();
            if (link.getFragment() != null) {
                assertThat(Page.read(target).anchors())
                        .as("%s links to %s", page, link)
                        .contains(link.getFragment());
            }
        }
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(Page.read(ROOT.resolve("README.md")).destinations()).containsAll(docs());
    }

    private static String region(Path source, String name) throws IOException {
        List<String> lines = Files.readAllLines(source);
        String start = "// snippet: " + name;
        assertThat(lines.stream().map(String::strip)).as("%s", source).containsOnlyOnce(start);
        return lines.stream()
                .dropWhile(line -> !line.strip().equals(start))
                .skip(1)
                .takeWhile(line -> !line.strip().equals("// end snippet"))
                .collect(joining("\n"))
                .stripTrailing()
                .stripIndent();
    }
}
