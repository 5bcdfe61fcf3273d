package dev.larder.internal.config.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URL;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The bytes behind a URL, which need not be a file of the file system. */
public final class ConfigFile {
    public static final int MAX_BYTES = 1 << 20;

    private static final int TIMEOUT_MILLIS = 10_000;

    private final URL url;

    /** One more than the limit, if the file is too large. */
    private final byte[] bytes;

    private ConfigFile(URL url, byte[] bytes) {
        this.url = url;
        this.bytes = bytes;
    }

    /** Null if there is no such file. */
    public static @Nullable ConfigFile at(URL url) {
        try {
            URLConnection connection = url.openConnection();
            // A cached connection would keep a jar open for the life of the JVM.
            connection.setUseCaches(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream in = connection.getInputStream()) {
                return new ConfigFile(url, in.readNBytes(MAX_BYTES + 1));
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
    public static List<ConfigFile> resources(ClassLoader loader, String name) {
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

    public static boolean hasKnownExtension(String path) {
        String name = path.toLowerCase(Locale.ROOT);
        return name.endsWith(".conf")
                || name.endsWith(".xml")
                || name.endsWith(".json")
                || name.endsWith(".properties");
    }

    /** A location without its user, password and query. */
    public static String describe(String location) {
        return location.replaceFirst("(?s)\\?.*", "").replaceFirst("//[^/]*@", "//");
    }

    public URL url() {
        return url;
    }

    public String name() {
        return describe(url.toString());
    }

    public static String place(String fileName, int line) {
        return line > 0 ? fileName + ", line " + line : fileName;
    }

    public boolean endsWith(String suffix) {
        return url.getPath().toLowerCase(Locale.ROOT).endsWith(suffix);
    }

    /** Whether the ASCII word occurs, which is much cheaper to find out than to parse the file. */
    public boolean mentions(String word) {
        return new String(bytes, ISO_8859_1).contains(word);
    }

    /** The properties whose names have this prefix. What the others hold, and in which encoding, does not matter. */
    public Properties properties(String prefix) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(withoutByteOrderMark(new String(whole(), UTF_8))));
        } catch (IOException | IllegalArgumentException e) {
            throw new CacheException(name() + " is not a valid properties file. " + e.getMessage(), e);
        }
        properties.keySet().removeIf(key -> !key.toString().startsWith(prefix));
        return properties;
    }

    private static String withoutByteOrderMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public int size() {
        return bytes.length;
    }

    public InputStream stream() {
        return new ByteArrayInputStream(whole());
    }

    public String text() {
        try {
            return withoutByteOrderMark(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(whole())).toString());
        } catch (CharacterCodingException e) {
            throw new CacheException(name() + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    private byte[] whole() {
        if (bytes.length > MAX_BYTES) {
            throw new CacheException(name() + " is larger than 1 MiB, the limit for a configuration file."
                    + " Move what the caches have in common into defaults.");
        }
        return bytes;
    }
}
