package dev.larder.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.internal.copy.Specimens.Colour;
import dev.larder.internal.copy.Specimens.Finals;
import dev.larder.internal.footprint.Sizes;
import dev.larder.testing.Garbage;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class CopierClassLoadingTest {
    @Test
    void copyKeepsItsClassThoughTheLoaderHasANamesake() throws Exception {
        try (URLClassLoader other = isolated()) {
            var copier = new ValueCopier(other);
            Object[] values = {
                new Finals(1, new int[1]),
                new Specimens.Pair(1, 2, 3),
                Colour.GREEN,
                new Specimens.Hooked(),
                new Finals[0]
            };
            for (Object value : values) {
                assertThat(RoundTrip.by(copier, value)).hasSameClassAs(value);
                assertThat(((List<?>) RoundTrip.by(copier, List.of(value))).get(0))
                        .hasSameClassAs(value);
                assertThat(((AtomicReference<?>) RoundTrip.by(copier, new AtomicReference<>(value))).get())
                        .hasSameClassAs(value);
            }
            assertThat(copier.copy(Finals.class)).isSameAs(Finals.class);
            assertThat(copier.copy(EnumSet.of(Colour.RED))).isEqualTo(EnumSet.of(Colour.RED));
        }
    }

    @Test
    void classThatTheLoaderLacksIsKeptButNotHeld() throws Exception {
        var copier = new ValueCopier(ClassLoader.getPlatformClassLoader());
        Garbage.assertCollected(copyFromAnotherLoader(copier));
        assertThat(RoundTrip.by(copier, new Specimens.Node())).isInstanceOf(Specimens.Node.class);
    }

    @Test
    void nothingHoldsLardersOwnLoaderOnceTheCopierIsDropped() throws Exception {
        Garbage.assertCollected(useInAnotherLoader());
    }

    /** Runs in a loader of its own, with its own copy of Larder. */
    public static final class Use implements Callable<Long> {
        @Override
        public Long call() {
            var copier = new ValueCopier(getClass().getClassLoader());
            var value = new ArrayList<>(
                    List.of(new Specimens.Hooked(), new Finals(1, new int[1]), new AtomicReference<>()));
            return Sizes.estimate(copier.freeze(value)) + Sizes.estimate(RoundTrip.by(copier, value));
        }
    }

    private static WeakReference<ClassLoader> useInAnotherLoader() throws Exception {
        try (URLClassLoader other = isolated()) {
            var use = (Callable<?>) instantiate(other, Use.class);
            assertThat((Long) use.call()).isPositive();
            return new WeakReference<>(other);
        }
    }

    private static WeakReference<ClassLoader> copyFromAnotherLoader(ValueCopier copier) throws Exception {
        try (URLClassLoader other = isolated()) {
            Object node = instantiate(other, Specimens.Node.class);
            assertThat(RoundTrip.by(copier, node).getClass() == node.getClass()).isTrue();
            assertThat(Sizes.estimate(node)).isPositive();
            return new WeakReference<>(other);
        }
    }

    private static Object instantiate(ClassLoader loader, Class<?> namesake) throws Exception {
        Constructor<?> constructor = loader.loadClass(namesake.getName()).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static URLClassLoader isolated() {
        return new URLClassLoader(
                new URL[] {locationOf(Specimens.class), locationOf(ValueCopier.class)},
                ClassLoader.getPlatformClassLoader());
    }

    private static URL locationOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
