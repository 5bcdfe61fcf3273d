package dev.larder.internal.config.source;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.cache.CacheException;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;

/**
 * Reads XML into nodes with the JDK's own parser, which fetches nothing. Namespaces are dropped, and an attribute
 * becomes a child whose name begins with {@code @}.
 */
public final class Xml extends DefaultHandler2 {
    private record Open(ConfigNode node, StringBuilder text) {}

    private final String fileName;
    private final ConfigNode document;
    private final Deque<Open> open = new ArrayDeque<>();
    private @Nullable Locator locator;

    private Xml(ConfigFile file) {
        fileName = file.name();
        document = ConfigNode.root(fileName);
    }

    /** The root element. */
    public static ConfigNode parse(ConfigFile file) {
        Xml handler = new Xml(file);
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setNamespaceAware(true);
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            SAXParser parser = factory.newSAXParser();
            parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            parser.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
            parser.setProperty("http://xml.org/sax/properties/lexical-handler", handler);
            parser.setProperty("http://xml.org/sax/properties/declaration-handler", handler);
            parser.parse(file.stream(), handler);
        } catch (SAXException | IOException | ParserConfigurationException e) {
            int line = e instanceof SAXParseException located ? located.getLineNumber() : 0;
            throw new CacheException(
                    ConfigFile.place(file.name(), line) + ": not well-formed XML. " + e.getMessage(), e);
        }
        return handler.document.children().get(0);
    }

    @Override
    public void setDocumentLocator(Locator documentLocator) {
        locator = documentLocator;
    }

    @Override
    public void startElement(String namespace, String name, String qualifiedName, Attributes attributes) {
        String place = place();
        ConfigNode element = (open.isEmpty() ? document : open.element().node()).add(name, place);
        for (int i = 0; i < attributes.getLength(); i++) {
            if (!attributes.getURI(i).equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)) {
                element.add("@" + attributes.getLocalName(i), place)
                        .setValue(ConfigNode.Kind.VALUE, attributes.getValue(i));
            }
        }
        open.push(new Open(element, new StringBuilder()));
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        open.element().text().append(characters, start, length);
    }

    @Override
    public void endElement(String namespace, String name, String qualifiedName) {
        Open element = open.pop();
        String text = element.text().toString();
        if (!text.isBlank()) {
            element.node().setValue(ConfigNode.Kind.VALUE, text);
        }
    }

    /** An empty {@code <!DOCTYPE xml>}, which some editors ask for, does no harm. */
    @Override
    public void startDTD(String name, @Nullable String publicId, @Nullable String systemId) {
        if (systemId != null) {
            throw dtdRefused();
        }
    }

    @Override
    public void internalEntityDecl(String name, String value) {
        throw dtdRefused();
    }

    @Override
    public void externalEntityDecl(String name, @Nullable String publicId, String systemId) {
        throw dtdRefused();
    }

    @Override
    public void attributeDecl(String element, String name, String type, @Nullable String mode, @Nullable String value) {
        throw dtdRefused();
    }

    private CacheException dtdRefused() {
        return new CacheException(
                place() + ": Larder reads no DTD and no entity. Remove the DOCTYPE, and write the values in place.");
    }

    private String place() {
        return ConfigFile.place(fileName, locator == null ? 0 : locator.getLineNumber());
    }
}
