package dev.larder.release;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A parsed page of the manual. */
record Page(Node document) {
    static Page read(Path file) throws IOException {
        return new Page(Parser.builder().build().parse(Files.readString(file)));
    }

    List<FencedCodeBlock> javaFences() {
        return all(FencedCodeBlock.class)
                .filter(fence -> fence.getInfo().equals("java"))
                .toList();
    }

    /** Where the links and images point. */
    List<String> destinations() {
        return Stream.concat(
                        all(Link.class).map(Link::getDestination),
                        all(Image.class).map(Image::getDestination))
                .toList();
    }

    /** The fragments that lead to the headings, spelled as GitHub spells them. */
    List<String> anchors() {
        return all(Heading.class)
                .map(heading -> tree(heading).map(Page::literal).collect(joining()))
                .map(title -> title.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private <T extends Node> Stream<T> all(Class<T> type) {
        return tree(document).filter(type::isInstance).map(type::cast);
    }

    private static Stream<Node> tree(Node node) {
        Stream<Node> children = Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext);
        return Stream.concat(Stream.of(node), children.flatMap(Page::tree));
    }

    private static String literal(Node node) {
        if (node instanceof Text text) {
            return text.getLiteral();
        }
        return node instanceof Code code ? code.getLiteral() : "";
    }
}
