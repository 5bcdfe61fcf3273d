package dev.larder.benchmarks.traces;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Provider;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class TraceTest {
    @Test
    void fileIsReplayedAsStrictLru(@TempDir Path folder) throws IOException {
        try (DataOutputStream out = new DataOutputStream(
                new XZOutputStream(Files.newOutputStream(folder.resolve("small.trace.xz")), new LZMA2Options(0)))) {
            for (int key : new int[] {1, -2, 1, 300, 1, -2}) {
                out.writeInt(key);
            }
        }

        Trace trace = Trace.read(Trace.filesAt(folder).get(0));

        assertThat(trace.name()).isEqualTo("small");
        assertThat(trace.requests()).containsExactly(1, -2, 1, 300, 1, -2);
        assertThat(trace.strictHits(2)).isEqualTo(2);
        try (CacheManager manager = Provider.LARDER.newManager()) {
            CacheSpec<Integer, Integer> spec =
                    CacheSpec.of(Integer.class, Integer.class).maxEntries(2);
            assertThat(trace.replay(Provider.LARDER.createCache(manager, "replay", spec), 1))
                    .isEqualTo(2);
        }
    }
}
