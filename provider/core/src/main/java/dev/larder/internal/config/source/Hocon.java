package dev.larder.internal.config.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Reads HOCON into nodes through Typesafe Config, with includes that stay on this machine and within the limits. */
public final class Hocon {
    private static final int MAX_FILES = 100;
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\{[^}]{1,500}}");
    private static final Pattern LOCAL_URL = Pattern.compile("(?i)(jar:)?(file|nested|vfs|jrt):(///|/)?(?![/\\\\]).*");

    /** The parser merges {@code a {}} into {@code a.b {}} without a trace, so each empty block is given this key. */
    private static final String WRITTEN_EMPTY = "<written empty>";

    /** Matches strings and comments too, so that braces within them are passed over. */
    private static final Pattern EMPTY_BLOCK =
            Pattern.compile("\"\"\"(?s:.*?)\"{3,}+|\"(?:[^\"\\\\\n]++|\\\\.)*+\"|(?:#|//).*+"
                    + "|(\\{)(?=(?:[\\s\\h]++|(?:#|//).*+)*+})");

    private final ClassLoader loader;
    private final Warnings warnings;
    private final boolean filesAreShared;
    private int filesRead;
    private int bytesRead;

    /** Once set, the parser's messages are withheld, since they quote the text around a fault. */
    private boolean mayHoldPassword;

    /** If other libraries read the files too, an include that Larder does not fetch is a warning and no error. */
    public Hocon(ClassLoader loader, Warnings warnings, boolean filesAreShared) {
        this.loader = loader;
        this.warnings = warnings;
        this.filesAreShared = filesAreShared;
    }

    /** Merges the files, of which the first wins. */
    public ConfigNode parse(List<ConfigFile> files) {
        String name = files.isEmpty() ? "System property" : files.get(0).name();
        try {
            Config written = merge(files, filesAreShared);
            Config system = systemProperties();
            if (filesAreShared) {
                // Caffeine needs no file: system properties are enough.
                written = written.withFallback(system.withOnlyPath("caffeine.jcache"));
            }
            Config whole = system.withFallback(written)
                    .withFallback(caffeineDefaults(written.root().containsKey("caffeine")));
            ConfigObject resolved = whole.resolve(
                            ConfigResolveOptions.defaults().setAllowUnresolved(true))
                    .root();
            ConfigNode root = ConfigNode.root(name);
            for (String key : written.root().keySet()) {
                ConfigValue value = resolved.get(key);
                if (value != null) {
                    add(root, key, value);
                }
            }
            return root;
        } catch (ConfigException e) {
            throw invalid(e.origin() == null ? name : place(e.origin()), name, e);
        } catch (StackOverflowError e) {
            // The parser recurses, and has no limit of its own.
            throw ConfigNode.tooDeep(name);
        }
    }

    private CacheException invalid(String place, String fileName, ConfigException cause) {
        String message = place + ": not valid HOCON. "
                + (ConfigFile.hasKnownExtension(fileName) ? "" : "If this is XML, its name must end in .xml. ");
        if (mayHoldPassword) {
            return new CacheException(message + "Check the braces, quotes and substitutions here."
                    + " A URI, or any text with one of $ : = , + # @ & * ? !, needs double quotes.");
        }
        return new CacheException(message + cause.getMessage(), cause);
    }

    /** As everywhere in HOCON, these fill substitutions and override the file. Larder's own are a separate source. */
    private static Config systemProperties() {
        Properties others = new Properties();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (!(name + ".").startsWith("larder.")) {
                others.put(name, System.getProperty(name, ""));
            }
        }
        return ConfigFactory.parseProperties(
                others, ConfigParseOptions.defaults().setOriginDescription("System property"));
    }

    /** Caffeine's jar defines this block, so its users' files may refer to it without defining it. */
    private static Config caffeineDefaults(boolean needed) {
        return needed
                ? ConfigFactory.parseString(markEmptyBlocks("caffeine.jcache.default {}"))
                : ConfigFactory.empty();
    }

    private Config merge(List<ConfigFile> files, boolean shared) {
        Config merged = ConfigFactory.empty();
        for (ConfigFile file : files) {
            bytesRead += file.size();
            merged = merged.withFallback(parseOne(file, shared));
        }
        return merged;
    }

    private Config parseOne(ConfigFile file, boolean shared) {
        ConfigParseOptions options = ConfigParseOptions.defaults().setOriginDescription(file.name());
        if (shared && file.endsWith("application.properties")) {
            // Larder's keys in such a file may rely on a framework's profiles and placeholders.
            return ConfigFactory.parseProperties(file.properties("caffeine."), options);
        }
        String text = file.text().lines().collect(Collectors.joining("\n"));
        if (++filesRead > MAX_FILES || bytesRead > ConfigFile.MAX_BYTES) {
            throw new CacheException(file.name() + " takes the configuration past " + MAX_FILES
                    + " files or 1 MiB in all. Look for a file that includes itself.");
        }
        mayHoldPassword |= text.contains("redis") || text.contains("://") || text.contains("@");
        return file.endsWith(".properties")
                ? ConfigFactory.parseString(text, options.setSyntax(ConfigSyntax.PROPERTIES))
                : ConfigFactory.parseString(
                        markEmptyBlocks(text),
                        options.setSyntax(ConfigSyntax.CONF).setIncluder(new Includer(file)));
    }

    private static String markEmptyBlocks(String text) {
        return EMPTY_BLOCK
                .matcher(text)
                .replaceAll(match -> match.group(1) == null ? "$0" : "{\"" + WRITTEN_EMPTY + "\":1 ");
    }

    private static void add(ConfigNode parent, String name, ConfigValue value) {
        if (name.equals(WRITTEN_EMPTY)) {
            parent.markWrittenEmpty();
            return;
        }
        ConfigNode node = parent.add(name, place(value.origin()));
        if (isUnresolved(value)) {
            node.setValue(ConfigNode.Kind.UNRESOLVED, substitutionsIn(value));
        } else if (value instanceof ConfigObject block) {
            // The library's entrySet hashes whole values, and is quadratic in keys that share a hash code.
            List<Map.Entry<String, ConfigValue>> entries = new ArrayList<>();
            block.keySet().forEach(key -> entries.add(Map.entry(key, Objects.requireNonNull(block.get(key)))));
            entries.sort(Comparator.comparingInt((Map.Entry<String, ConfigValue> entry) ->
                            entry.getValue().origin().lineNumber())
                    .thenComparing(Map.Entry::getKey));
            entries.forEach(entry -> add(node, entry.getKey(), entry.getValue()));
        } else if (value instanceof ConfigList list) {
            node.setValue(ConfigNode.Kind.LIST, "");
            list.forEach(item -> add(node, Integer.toString(node.children().size()), item));
        } else if (value.valueType() == ConfigValueType.NULL) {
            node.setValue(ConfigNode.Kind.NULL, "");
        } else {
            // This gives a number as it was written.
            node.setValue(ConfigNode.Kind.VALUE, value.atKey("value").getString("value"));
        }
    }

    /** Whether the value's very type waits on a substitution. The library tells that only by throwing. */
    @SuppressWarnings("ReturnValueIgnored")
    private static boolean isUnresolved(ConfigValue value) {
        try {
            value.valueType();
            if (value instanceof ConfigObject block) {
                block.size();
            }
            return false;
        } catch (ConfigException.NotResolved e) {
            return true;
        }
    }

    private static String substitutionsIn(ConfigValue unresolved) {
        return SUBSTITUTION
                .matcher(unresolved.render(ConfigRenderOptions.concise()))
                .results()
                .map(MatchResult::group)
                .distinct()
                .collect(Collectors.joining(" or "));
    }

    private static String place(ConfigOrigin origin) {
        return ConfigFile.place(origin.withLineNumber(-1).description(), origin.lineNumber());
    }

    /** Takes over every kind of include, because the parser's own would fetch URLs and read without a limit. */
    private final class Includer
            implements ConfigIncluder, ConfigIncluderClasspath, ConfigIncluderFile, ConfigIncluderURL {
        private final ConfigFile including;

        Includer(ConfigFile including) {
            this.including = including;
        }

        @Override
        public ConfigIncluder withFallback(ConfigIncluder fallback) {
            return this;
        }

        @Override
        public ConfigObject include(ConfigIncludeContext context, String what) {
            return includeAll(context, what, name -> {
                List<ConfigFile> beside = local(including.url(), name);
                return beside.isEmpty() ? ConfigFile.resources(loader, name) : beside;
            });
        }

        @Override
        public ConfigObject includeResources(ConfigIncludeContext context, String what) {
            return includeAll(context, what, name -> ConfigFile.resources(loader, name));
        }

        @Override
        public ConfigObject includeFile(ConfigIncludeContext context, File what) {
            return includeAll(
                    context,
                    what.getPath(),
                    name -> local(null, new File(name).toURI().toString()));
        }

        @Override
        public ConfigObject includeURL(ConfigIncludeContext context, URL what) {
            return includeAll(context, what.toString(), name -> local(null, name));
        }

        private ConfigObject includeAll(
                ConfigIncludeContext context, String what, Function<String, List<ConfigFile>> finder) {
            List<ConfigFile> files = new ArrayList<>();
            for (String extension :
                    ConfigFile.hasKnownExtension(what) ? List.of("") : List.of(".conf", ".json", ".properties")) {
                files.addAll(finder.apply(what + extension));
            }
            if (files.isEmpty()) {
                String message =
                        including.name() + " includes " + ConfigFile.describe(what) + ", which does not exist.";
                if (!context.parseOptions().getAllowMissing()) {
                    throw new CacheException(message + " Correct the name, or add the file.");
                }
                warnings.log(message + " It is ignored.");
            }
            return merge(files, false).root();
        }

        private List<ConfigFile> local(@Nullable URL base, String name) {
            URL url;
            try {
                url = new URL(base, name);
            } catch (MalformedURLException | IllegalArgumentException e) {
                return List.of();
            }
            // A container, such as OSGi, serves resources under a protocol of its own.
            boolean inContainer = url.getProtocol().equals(including.url().getProtocol())
                    && !url.getProtocol().matches("https?|ftp|file|jar");
            if (!inContainer && !LOCAL_URL.matcher(url.toString()).matches()) {
                String message = including.name() + " includes " + ConfigFile.describe(url.toString())
                        + ", but Larder fetches no include over the network.";
                if (!filesAreShared) {
                    throw new CacheException(message + " Include a local file or a resource.");
                }
                warnings.log(message + " Any cache settings in it are ignored.");
                return List.of();
            }
            ConfigFile file = ConfigFile.at(url);
            return file == null ? List.of() : List.of(file);
        }
    }
}
