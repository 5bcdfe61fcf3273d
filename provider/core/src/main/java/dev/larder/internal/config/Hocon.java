package dev.larder.internal.config;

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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Reads HOCON into nodes through Typesafe Config, with includes that stay on this machine and within the limits. */
final class Hocon {
    private static final int MOST_FILES = 100;
    private static final int MOST_LINES = 20_000;
    private static final int LONGEST_LINE = 1 << 16;
    private static final int MOST_SUBSTITUTIONS = 2000;
    private static final int MOST_VALUES_TO_RESOLVE = 12_000;
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\{|\\+=");
    private static final Pattern LOCAL_URL = Pattern.compile("(?i)(jar:)?(file|nested|vfs|jrt):(///|/)?(?![/\\\\]).*");

    private final ClassLoader loader;
    private final Warnings warnings;
    private final Merging merging = new Merging();
    private int filesRead;
    private int bytesRead;
    private long separators;
    private boolean hasSubstitutions;

    /** Once set, the parser's messages are withheld, since they quote the text around a fault. */
    private boolean mayHoldPassword;

    Hocon(ClassLoader loader, Warnings warnings) {
        this.loader = loader;
        this.warnings = warnings;
    }

    /** Merges the files, of which the first wins. */
    Node parse(List<ConfigFile> files) {
        String name = files.get(0).name();
        try {
            Config written = merge(files);
            Config whole = systemProperties()
                    .withFallback(written)
                    .withFallback(caffeineDefaults(written.root().containsKey("caffeine")));
            Expansion.check(whole.root(), name);
            ConfigObject resolved = whole.resolve(
                            ConfigResolveOptions.defaults().setAllowUnresolved(true))
                    .root();
            Node root = Node.root(name);
            for (String key : written.root().keySet()) {
                ConfigValue value = resolved.get(key);
                if (value != null) {
                    add(root, key, value);
                }
            }
            return root;
        } catch (ConfigException e) {
            throw invalid(e.origin() == null ? name : place(e.origin()), e);
        } catch (StackOverflowError e) {
            // The parser recurses, and has no limit of its own.
            throw Node.tooDeep(name);
        }
    }

    private CacheException invalid(String place, ConfigException cause) {
        if (mayHoldPassword) {
            return new CacheException(place + ": not valid HOCON. Check the braces, quotes and substitutions here."
                    + " A URI, or any text with one of $ : = , + # @ & * ? !, needs double quotes.");
        }
        return new CacheException(place + ": not valid HOCON. " + cause.getMessage(), cause);
    }

    /** As everywhere in HOCON, these fill substitutions and override the file. Larder's own are a separate source. */
    private static Config systemProperties() {
        Properties others = new Properties();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (!(name + ".").startsWith(LarderFormat.PREFIX)) {
                others.put(name, System.getProperty(name, ""));
            }
        }
        return ConfigFactory.parseProperties(
                others, ConfigParseOptions.defaults().setOriginDescription("System property"));
    }

    /** Caffeine's jar defines this block, so its users' files may refer to it without defining it. */
    private static Config caffeineDefaults(boolean needed) {
        return needed ? ConfigFactory.parseString("caffeine.jcache.default {}") : ConfigFactory.empty();
    }

    private Config merge(List<ConfigFile> files) {
        Config merged = ConfigFactory.empty();
        for (ConfigFile file : files) {
            String text = file.text().replaceFirst("^\\uFEFF", "").lines().collect(Collectors.joining("\n"));
            bytesRead += file.size();
            if (++filesRead > MOST_FILES || bytesRead > ConfigFile.MOST_BYTES) {
                throw new CacheException(file.name() + " takes the configuration past " + MOST_FILES
                        + " files or 1 MiB in all. Look for a file that includes itself.");
            }
            checkShape(file, text);
            checkResolving(file, text);
            merging.check(file, text);
            mayHoldPassword |= text.contains("redis") || text.contains("://") || text.contains("@");
            Config parsed = ConfigFactory.parseString(
                    text,
                    ConfigParseOptions.defaults()
                            .setOriginDescription(file.name())
                            .setSyntax(file.endsWith(".properties") ? ConfigSyntax.PROPERTIES : ConfigSyntax.CONF)
                            .setIncluder(new Includer(file)));
            // Larder's keys in a shared properties file may rely on a framework's profiles and placeholders.
            merged = merged.withFallback(
                    file.endsWith("application.properties") ? parsed.withOnlyPath("caffeine") : parsed);
        }
        return merged;
    }

    /** The parser's time grows with the square of each of these, so they are counted before it starts. */
    private static void checkShape(ConfigFile file, String text) {
        if (text.lines().count() > MOST_LINES
                || text.lines().anyMatch(line -> line.length() > LONGEST_LINE)
                || SUBSTITUTION.matcher(text).results().count() > MOST_SUBSTITUTIONS) {
            throw new CacheException(file.name() + " is past a limit for HOCON: " + MOST_LINES + " lines, "
                    + LONGEST_LINE + " characters in a line, or " + MOST_SUBSTITUTIONS
                    + " substitutions. Move what the caches have in common into defaults.");
        }
    }

    /** To fill in even one substitution, the library may copy a table for each value of the configuration. */
    private void checkResolving(ConfigFile file, String text) {
        separators += text.chars().filter(c -> c == '\n' || c == ',').count();
        hasSubstitutions |=
                !file.endsWith(".properties") && SUBSTITUTION.matcher(text).find();
        if (hasSubstitutions && separators > MOST_VALUES_TO_RESOLVE) {
            throw new CacheException(file.name() + " is past a limit for HOCON: a configuration with substitutions may"
                    + " have " + MOST_VALUES_TO_RESOLVE + " lines and commas in all. Use defaults in their place.");
        }
    }

    private static void add(Node parent, String name, ConfigValue value) {
        Node node = parent.add(name, place(value.origin()));
        if (Expansion.isPending(value)) {
            node.become(Node.Kind.UNRESOLVED, String.join(" or ", Expansion.substitutions(value)));
        } else if (value instanceof ConfigObject block) {
            // The library's entrySet hashes whole values, and is quadratic in keys that share a hash code.
            List<Map.Entry<String, ConfigValue>> entries = new ArrayList<>();
            block.keySet().forEach(key -> entries.add(Map.entry(key, Objects.requireNonNull(block.get(key)))));
            entries.sort(Comparator.comparingInt((Map.Entry<String, ConfigValue> entry) ->
                            entry.getValue().origin().lineNumber())
                    .thenComparing(Map.Entry::getKey));
            entries.forEach(entry -> add(node, entry.getKey(), entry.getValue()));
        } else if (value instanceof ConfigList list) {
            node.become(Node.Kind.LIST, "");
            list.forEach(item -> add(node, Integer.toString(node.children().size()), item));
        } else if (value.valueType() == ConfigValueType.NULL) {
            node.become(Node.Kind.NULL, "");
        } else {
            // This gives a number as it was written.
            node.become(Node.Kind.VALUE, value.atKey("value").getString("value"));
        }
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
            return merge(files).root();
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
                throw new CacheException(including.name() + " includes " + ConfigFile.describe(url.toString())
                        + ", but Larder fetches no include over the network. Include a local file or a resource.");
            }
            ConfigFile file = ConfigFile.at(url);
            return file == null ? List.of() : List.of(file);
        }
    }
}
