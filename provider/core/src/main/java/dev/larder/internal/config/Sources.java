package dev.larder.internal.config;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import javax.cache.CacheException;

/** Finds the files and properties of a manager, and hands each to the reader of its format. */
final class Sources {
    private final ClassLoader loader;
    private final Warnings warnings;
    private final List<Declarations> weakestFirst = new ArrayList<>();

    Sources(ClassLoader loader, Warnings warnings) {
        this.loader = loader;
        this.warnings = warnings;
    }

    List<Declarations> read(URI uri, Properties properties) {
        List<ConfigFile> named = uri.equals(ManagerSettings.DEFAULT_URI) ? List.of() : filesNamedBy(uri);
        if (named.isEmpty()) {
            readCache2kFile(uri);
            readApplicationFiles();
            readOwn(ConfigFile.resources(loader, "larder.conf"));
        } else {
            readOwn(named);
        }
        readProperties(System.getProperties(), "System property");
        readProperties(properties, "Manager property");
        return weakestFirst;
    }

    /** Empty if the URI is a mere name. */
    private List<ConfigFile> filesNamedBy(URI uri) {
        String path = uri.getSchemeSpecificPart();
        List<ConfigFile> files;
        if ("classpath".equalsIgnoreCase(uri.getScheme())) {
            files = ConfigFile.resources(loader, path);
        } else if (uri.getScheme() == null) {
            if (!ConfigFile.hasKnownExtension(path)) {
                return List.of();
            }
            files = ConfigFile.resources(loader, path);
            files = files.isEmpty() ? localFile(path) : files;
        } else if ("file".equalsIgnoreCase(uri.getScheme()) && new File(path).isDirectory()) {
            throw new CacheException("The manager's URI " + uri + " is a folder. Name the configuration file in it.");
        } else {
            try {
                files = fileAt(uri.toURL());
            } catch (MalformedURLException | IllegalArgumentException e) {
                if (!ConfigFile.hasKnownExtension(path)) {
                    return List.of();
                }
                files = List.of();
            }
        }
        if (files.isEmpty()) {
            throw new CacheException("The configuration file " + ConfigFile.describe(uri.toString())
                    + " does not exist or cannot be opened. Correct the manager's URI: it may be a URL such as"
                    + " file:/etc/larder.conf, or a resource such as classpath:larder.conf.");
        }
        return files;
    }

    private static List<ConfigFile> fileAt(URL url) {
        ConfigFile file = ConfigFile.at(url);
        return file == null ? List.of() : List.of(file);
    }

    private static List<ConfigFile> localFile(String path) {
        try {
            return fileAt(new File(path).toURI().toURL());
        } catch (MalformedURLException e) {
            return List.of();
        }
    }

    /** Files that are meant for this manager and nothing else. */
    private void readOwn(List<ConfigFile> files) {
        if (files.isEmpty()) {
            return;
        }
        ConfigFile first = files.get(0);
        if (first.isXml()) {
            readXml(Xml.parse(first));
            return;
        }
        Node root = new Hocon(loader, warnings).parse(files);
        boolean understood = readBlocks(root);
        if (!understood || !first.endsWith("application.conf")) {
            LarderFormat.refuseStrayKeys(root, understood);
        }
        if (!understood) {
            warnings.log(first.name() + " holds no settings, so every cache has JCache's defaults.");
        }
    }

    private void readXml(Node root) {
        weakestFirst.add(
                switch (root.name()) {
                    case "config" -> new EhcacheFormat(root, new Classes(loader), warnings).read();
                    case "cache2k" -> new Cache2kFormat(root, new Classes(loader), warnings).read();
                    default ->
                        throw root.error("is neither Ehcache 3's <config> nor <cache2k>. Larder reads no other XML,"
                                + " not even Ehcache 2's. Write the settings in larder.conf.");
                });
    }

    private boolean readBlocks(Node root) {
        int before = weakestFirst.size();
        if (CaffeineFormat.isIn(root)) {
            weakestFirst.add(new CaffeineFormat(root, new Classes(loader), warnings).read());
        }
        Node larder = root.child("larder");
        if (larder != null) {
            weakestFirst.add(new LarderFormat(new Classes(loader), warnings).readFile(larder));
        }
        return weakestFirst.size() > before;
    }

    /** cache2k gives {@code cache2k.xml} to its default manager, and a file of its own to each other one. */
    private void readCache2kFile(URI uri) {
        boolean isDefault = uri.equals(ManagerSettings.DEFAULT_URI);
        List<ConfigFile> own = isDefault || uri.getScheme() != null
                ? List.of()
                : ConfigFile.resources(loader, "cache2k-" + uri + ".xml");
        List<ConfigFile> files = own.isEmpty() ? ConfigFile.resources(loader, "cache2k.xml") : own;
        if (!files.isEmpty()) {
            Node root = Xml.parse(files.get(0));
            if (isDefault || !own.isEmpty() || uri.toString().equals(Cache2kFormat.defaultManagerName(root))) {
                readXml(root);
            }
        }
    }

    /** The files in which Caffeine looks. Other libraries share them, and a fault in their part is not ours. */
    private void readApplicationFiles() {
        List<ConfigFile> files = new ArrayList<>();
        boolean ours = false;
        boolean includes = false;
        for (ConfigFile file : applicationFiles()) {
            boolean isHocon = !file.endsWith(".properties");
            if (isHocon || file.mentions("caffeine.jcache.")) {
                files.add(file);
                ours |= file.mentions("caffeine") || file.mentions("larder");
                includes |= file.mentions("include");
            }
        }
        if (!ours && !includes) {
            return;
        }
        Node root;
        try {
            root = new Hocon(loader, warnings).parse(files);
        } catch (CacheException e) {
            if (ours) {
                throw e;
            }
            warnings.log("Any cache settings that the application's file includes are ignored. " + e.getMessage());
            return;
        }
        readBlocks(root);
    }

    private List<ConfigFile> applicationFiles() {
        String resource = System.getProperty("config.resource");
        String file = System.getProperty("config.file");
        if (resource != null) {
            return ConfigFile.resources(loader, resource);
        }
        if (file != null) {
            return localFile(file);
        }
        List<ConfigFile> files = ConfigFile.resources(loader, "application.conf");
        files.addAll(ConfigFile.resources(loader, "application.properties"));
        return files;
    }

    private void readProperties(Properties properties, String kind) {
        Map<String, String> ours = new TreeMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(LarderFormat.PREFIX)) {
                ours.put(name, properties.getProperty(name, ""));
            }
        }
        for (Map.Entry<Object, Object> entry : properties.entrySet()) {
            if (entry.getKey() instanceof String name && name.startsWith(LarderFormat.PREFIX)) {
                ours.put(
                        name,
                        entry.getValue() instanceof Class<?> type
                                ? type.getName()
                                : entry.getValue().toString());
            }
        }
        if (!ours.isEmpty()) {
            weakestFirst.add(new LarderFormat(new Classes(loader), warnings).readProperties(ours, kind));
        }
    }
}
