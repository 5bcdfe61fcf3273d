package dev.larder.internal.config;

import dev.larder.internal.config.format.Cache2kFormat;
import dev.larder.internal.config.format.CaffeineFormat;
import dev.larder.internal.config.format.CaffeineSpecFormat;
import dev.larder.internal.config.format.Classes;
import dev.larder.internal.config.format.EhcacheFormat;
import dev.larder.internal.config.format.LarderFormat;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigFile;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Hocon;
import dev.larder.internal.config.source.Warnings;
import dev.larder.internal.config.source.Xml;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import javax.cache.CacheException;

/** Finds the files and properties of a manager, and hands each to the reader of its format. */
final class SettingsFinder {
    /** The property by which Ehcache's default manager gets its file. */
    private static final String EHCACHE_FILE = "ehcache.jsr107.config.default";

    private static final String CAFFEINE_PREFIX = "caffeine.jcache.";

    private final ClassLoader loader;
    private final Warnings warnings;
    private final List<Declarations> weakestFirst = new ArrayList<>();

    SettingsFinder(ClassLoader loader, Warnings warnings) {
        this.loader = loader;
        this.warnings = warnings;
    }

    List<Declarations> read(URI uri, Properties properties) {
        List<ConfigFile> named = uri.equals(ManagerSettings.DEFAULT_URI) ? List.of() : filesNamedBy(uri);
        if (named.isEmpty()) {
            if (uri.equals(ManagerSettings.DEFAULT_URI)) {
                readEhcacheFile(properties);
            }
            readCache2kFile(uri);
            readApplicationFiles();
            readOwn(ConfigFile.resources(loader, "larder.conf"));
        } else {
            readOwn(named);
        }
        String framework = properties.getProperty(FrameworkSettings.ORIGIN);
        if (framework == null) {
            readProperties(System.getProperties(), "System property", false);
            readProperties(properties, "Manager property", false);
        } else {
            readFramework(properties, framework);
        }
        return weakestFirst;
    }

    private void readFramework(Properties properties, String origin) {
        if (properties.containsKey(FrameworkSettings.STATISTICS)) {
            weakestFirst.add(0, defaultOf(Setting.STATISTICS, true));
        }
        String spec = properties.getProperty(FrameworkSettings.CAFFEINE_SPEC, "");
        if (!spec.isBlank()) {
            weakestFirst.add(CaffeineSpecFormat.read(spec, origin + " " + FrameworkSettings.CAFFEINE_SPEC));
        }
        readProperties(properties, origin, true);
        String packages = properties.getProperty(FrameworkSettings.PACKAGES, "");
        if (!packages.isEmpty()) {
            weakestFirst.add(defaultOf(Setting.APPLICATION_PACKAGES, List.of(packages.split(",", -1))));
        }
    }

    private static <T> Declarations defaultOf(Setting<T> setting, T value) {
        Declarations declarations = new Declarations();
        declarations.defaults().set(setting, value, ConfigNode.root(""));
        return declarations;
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
        if (first.endsWith(".xml")) {
            readXml(Xml.parse(first));
            return;
        }
        ConfigNode root = new Hocon(loader, warnings, false).parse(files);
        boolean understood = readBlocks(root);
        if (!understood || !first.endsWith("application.conf")) {
            LarderFormat.refuseStrayKeys(root, understood);
        }
        if (!understood) {
            warnings.log(first.name() + " holds no settings, so every cache has JCache's defaults.");
        }
    }

    private void readXml(ConfigNode root) {
        weakestFirst.add(
                switch (root.name()) {
                    case "config" -> new EhcacheFormat(root, new Classes(loader), warnings).read();
                    case "cache2k" -> new Cache2kFormat(root, new Classes(loader), warnings).read();
                    default ->
                        throw root.error("is neither Ehcache 3's <config> nor <cache2k>. Larder reads no other XML,"
                                + " not even Ehcache 2's. Write the settings in larder.conf.");
                });
    }

    private boolean readBlocks(ConfigNode root) {
        int before = weakestFirst.size();
        if (CaffeineFormat.isIn(root)) {
            weakestFirst.add(new CaffeineFormat(root, new Classes(loader), warnings).read());
        }
        ConfigNode larder = root.child("larder");
        if (larder != null) {
            weakestFirst.add(new LarderFormat(new Classes(loader)).readFile(larder));
        }
        return weakestFirst.size() > before;
    }

    private void readEhcacheFile(Properties properties) {
        Object location =
                properties.getOrDefault(EHCACHE_FILE, System.getProperties().get(EHCACHE_FILE));
        if (location == null) {
            return;
        }
        List<ConfigFile> files;
        try {
            files = filesNamedBy(new URI(location.toString().strip()));
        } catch (URISyntaxException | CacheException e) {
            files = List.of();
        }
        if (files.isEmpty()) {
            throw new CacheException(
                    "The property " + EHCACHE_FILE + " names " + ConfigFile.describe(location.toString())
                            + ", which does not exist or cannot be opened. Give a URI such as file:/etc/ehcache.xml.");
        }
        readXml(Xml.parse(files.get(0)));
    }

    /** cache2k gives {@code cache2k.xml} to its default manager, and a file of its own to each other one. */
    private void readCache2kFile(URI uri) {
        boolean isDefault = uri.equals(ManagerSettings.DEFAULT_URI);
        List<ConfigFile> own = isDefault || uri.getScheme() != null
                ? List.of()
                : ConfigFile.resources(loader, "cache2k-" + uri + ".xml");
        List<ConfigFile> files = own.isEmpty() ? ConfigFile.resources(loader, "cache2k.xml") : own;
        if (!files.isEmpty()) {
            ConfigNode root = Xml.parse(files.get(0));
            if (isDefault || !own.isEmpty() || uri.toString().equals(Cache2kFormat.defaultManagerName(root))) {
                readXml(root);
            }
        }
    }

    /**
     * Reads the files that Caffeine reads. They belong to other libraries too, and can be large, so the parser is
     * loaded only for those that could hold cache settings. Keys outside the two blocks are passed over.
     */
    private void readApplicationFiles() {
        List<ConfigFile> files = applicationFiles();
        for (ConfigFile file : ConfigFile.resources(loader, "reference.conf")) {
            if (file.mentions("caffeine") && !isInCaffeinesJar(file)) {
                files.add(file);
            }
        }
        boolean needed = !withPrefix(System.getProperties(), CAFFEINE_PREFIX).isEmpty();
        for (ConfigFile file : files) {
            needed |= file.mentions("caffeine") || file.mentions("larder") || file.mentions("include");
        }
        if (needed) {
            readBlocks(new Hocon(loader, warnings, true).parse(files));
        }
    }

    /** That file only states Caffeine's defaults. */
    private boolean isInCaffeinesJar(ConfigFile reference) {
        String marker = "com/github/benmanes/caffeine/jcache/CacheProxy.class";
        return String.valueOf(loader.getResource(marker))
                .equals(reference.url().toString().replace("reference.conf", marker));
    }

    private List<ConfigFile> applicationFiles() {
        List<ConfigFile> files = new ArrayList<>();
        for (String property : List.of("config.resource", "config.file", "config.url")) {
            String location = System.getProperty(property);
            if (location != null) {
                files.addAll(
                        switch (property) {
                            case "config.resource" -> ConfigFile.resources(loader, location);
                            case "config.file" -> localFile(location);
                            default -> fileAt(location);
                        });
                if (files.isEmpty()) {
                    warnings.log("The system property " + property + " names " + ConfigFile.describe(location)
                            + ", which does not exist. No cache settings are read from it.");
                }
                return files;
            }
        }
        files.addAll(ConfigFile.resources(loader, "application.conf"));
        files.addAll(ConfigFile.resources(loader, "application.json"));
        for (ConfigFile file : ConfigFile.resources(loader, "application.properties")) {
            if (file.mentions(CAFFEINE_PREFIX)) {
                files.add(file);
            }
        }
        return files;
    }

    private static List<ConfigFile> fileAt(String url) {
        try {
            return fileAt(new URI(url).toURL());
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
            return List.of();
        }
    }

    private void readProperties(Properties properties, String origin, boolean underFramework) {
        Map<String, String> ours = new TreeMap<>();
        for (Map.Entry<String, String> property :
                withPrefix(properties, LarderFormat.PREFIX).entrySet()) {
            if (underFramework || LarderFormat.isMeantForLarder(property.getKey())) {
                ours.put(property.getKey(), property.getValue());
            } else {
                warnings.log(origin + ": " + ConfigNode.forMessage(property.getKey())
                        + " is not one of Larder's settings. It is ignored.");
            }
        }
        if (!ours.isEmpty()) {
            Declarations declarations = new LarderFormat(new Classes(loader)).readProperties(ours, origin);
            if (underFramework) {
                declarations.markFromFramework();
            }
            weakestFirst.add(declarations);
        }
    }

    /** Unlike {@link Properties#getProperty}, this also finds values that are numbers or classes. */
    private static Map<String, String> withPrefix(Properties properties, String prefix) {
        Map<String, String> found = new TreeMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(prefix)) {
                found.put(name, properties.getProperty(name, ""));
            }
        }
        for (Map.Entry<Object, Object> entry : properties.entrySet()) {
            if (entry.getKey() instanceof String name && name.startsWith(prefix)) {
                found.put(
                        name,
                        entry.getValue() instanceof Class<?> type
                                ? type.getName()
                                : entry.getValue().toString());
            }
        }
        return found;
    }
}
