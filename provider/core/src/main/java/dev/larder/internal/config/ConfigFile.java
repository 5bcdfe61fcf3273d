package dev.larder.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The bytes behind a URL, which need not be a file of the file system. */
final class ConfigFile {
    static final int MOST_BYTES = 1 << 20;

    private static final int PATIENCE_MILLIS = 10_000;

    private final URL url;

    /** One more than the limit, if the file is too large. */
    private final byte[] bytes;

    private ConfigFile(URL url, byte[] bytes) {
        this.url = url;
        this.bytes = bytes;
    }

    /** Null if there is no such file. */
    static @Nullable ConfigFile at(URL url) {
        try {
            URLConnection connection = url.openConnection();
            // A cached connection would keep a jar open for the life of the JVM.
            connection.setUseCaches(false);
            connection.setConnectTimeout(PATIENCE_MILLIS);
            connection.setReadTimeout(PATIENCE_MILLIS);
            try (InputStream in = connection.getInputStream()) {
                return new ConfigFile(url, in.readNBytes(MOST_BYTES + 1));
            }
        } catch (FileNotFoundException | NoSuchFileException e) {
            return null;
        } catch (IOException | IllegalArgumentException e) {
            // The cause's message may repeat the URL with its password.
            throw new CacheException(describe(url.toString()) + " cannot be read ("
                    + e.getClass().getSimpleName() + "). Check the URI and the right to read it.");
        }
    }

    /** Every resource of that name, in the order of the class path. */
    static List<ConfigFile> resources(ClassLoader loader, String name) {
        int start = 0;
        while (name.startsWith("/", start)) {
            start++;
        }
        List<ConfigFile> files = new ArrayList<>();
        try {
            for (URL url : Collections.list(loader.getResources(name.substring(start)))) {
                ConfigFile file = at(url);
                if (file != null) {
                    files.add(file);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new CacheException("The class path cannot be searched for " + describe(name) + ".", e);
        }
        return files;
    }

    static boolean hasKnownExtension(String path) {
        String name = path.toLowerCase(Locale.ROOT);
        return name.endsWith(".conf")
                || name.endsWith(".xml")
                || name.endsWith(".json")
                || name.endsWith(".properties");
    }

    /** A location without its user, password and query. */
    static String describe(String location) {
        return location.replaceFirst("(?s)\\?.*", "").replaceFirst("//[^/]*@", "//");
    }

    URL url() {
        return url;
    }

    String name() {
        return describe(url.toString());
    }

    static String place(String fileName, int line) {
        return line > 0 ? fileName + ", line " + line : fileName;
    }

    boolean endsWith(String suffix) {
        return url.getPath().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    boolean isXml() {
        return endsWith(".xml") || new String(bytes, UTF_8).matches("(?s)[\\s\\uFEFF]*+<.*");
    }

    /** Whether the ASCII word occurs, which tells cheaply that a file belongs to another library alone. */
    boolean mentions(String word) {
        return new String(bytes, ISO_8859_1).contains(word);
    }

    int size() {
        return bytes.length;
    }

    InputStream stream() {
        return new ByteArrayInputStream(whole());
    }

    String text() {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(whole())).toString();
        } catch (CharacterCodingException e) {
            throw new CacheException(name() + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    private byte[] whole() {
        if (bytes.length > MOST_BYTES) {
            throw new CacheException(name() + " is larger than 1 MiB, the limit for a configuration file."
                    + " Move what the caches have in common into defaults.");
        }
        return bytes;
    }
}
