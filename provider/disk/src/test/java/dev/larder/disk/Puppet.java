package dev.larder.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.DiskSettings;
import dev.larder.LarderConfiguration;
import dev.larder.testing.MapSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/** Answers each line of its input with what a cache over a source makes of it. */
final class Puppet {
    private final MapSource<String, String> source = new MapSource<>();
    private Cache<String, String> cache;

    public static void main(String[] arguments) throws IOException {
        Puppet puppet = new Puppet();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = in.readLine()) != null; ) {
            try {
                System.out.println(puppet.obey(Path.of(arguments[0]), line.split(" ", -1)));
            } catch (CacheException failure) {
                System.out.println(failure);
            }
        }
    }

    private Object obey(Path directory, String[] words) throws IOException {
        switch (words[0]) {
            case "open" -> {
                LarderConfiguration<String, String> configuration =
                        new LarderConfiguration<>(new MutableConfiguration<>());
                source.readAndWriteThrough(configuration).setMaxEntries(1);
                configuration.setDisk(DiskSettings.of(directory, 64 << 20));
                cache = Caching.getCachingProvider().getCacheManager().createCache(DiskFixture.NAME, configuration);
            }
            case "put" -> cache.put(words[1], words[2]);
            case "remove" -> cache.remove(words[1]);
            case "clear" -> cache.clear();
            case "fillDiskInWriter" -> source.onChange(key -> limitFiles(ProcessHandle.current(), "1"));
            case "get" -> {
                return cache.get(words[1]);
            }
            case "has" -> {
                return cache.containsKey(words[1]);
            }
            case "source" -> {
                return source.data().get(words[1]);
            }
            default -> throw new IOException(words[0]);
        }
        return "done";
    }

    /** A file that may not grow fails a write as a full disk does, and only for that process. */
    static void limitFiles(ProcessHandle process, String bytes) {
        try {
            Process prlimit =
                    new ProcessBuilder("prlimit", "--pid", "" + process.pid(), "--fsize=" + bytes + ":").start();
            if (prlimit.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("prlimit failed");
            }
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
