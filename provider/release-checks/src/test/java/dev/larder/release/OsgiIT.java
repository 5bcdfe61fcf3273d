package dev.larder.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.cache.Cache;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWiring;

/** Runs the jar in Equinox, beside its two dependencies and nothing else. */
class OsgiIT {
    private static Framework framework;
    private static Bundle larder;

    @BeforeAll
    static void start(@TempDir Path storage) throws Exception {
        framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(Constants.FRAMEWORK_STORAGE, storage.toString()));
        framework.start();
        BundleContext context = framework.getBundleContext();
        for (Class<?> type : List.of(Cache.class, Config.class)) {
            context.installBundle(
                    type.getProtectionDomain().getCodeSource().getLocation().toString());
        }
        larder = context.installBundle(Published.CORE.jar().toUri().toString());
        larder.start();
    }

    @AfterAll
    static void stop() throws Exception {
        framework.stop();
        framework.waitForStop(60_000);
    }

    @Test
    void onlyTheApiIsExported() {
        assertThat(offered("osgi.wiring.package")).isEqualTo(Published.CORE.api());
    }

    @Test
    void theProviderIsOfferedToAServiceLoaderMediator() {
        assertThat(offered("osgi.serviceloader")).containsExactly(CachingProvider.class.getName());
        assertThat(larder.getEntry("META-INF/services/" + CachingProvider.class.getName()))
                .isNotNull();
    }

    @Test
    void anotherBundleCanStoreItsOwnClassByValue() throws Exception {
        Bundle bundle = framework.getBundleContext().installBundle("user", userBundle());
        Class<?> type = bundle.loadClass(BundleUser.class.getName());
        Supplier<?> user = (Supplier<?>) type.getConstructor().newInstance();

        assertThat(type).isNotSameAs(BundleUser.class);
        assertThat(user.get()).isEqualTo(List.of("tea"));
    }

    private static List<Object> offered(String namespace) {
        return larder.adapt(BundleWiring.class).getCapabilities(namespace).stream()
                .map(capability -> capability.getAttributes().get(namespace))
                .toList();
    }

    private static InputStream userBundle() throws IOException {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
        headers.putValue(Constants.BUNDLE_SYMBOLICNAME, "user");
        headers.putValue(
                Constants.IMPORT_PACKAGE, "dev.larder, javax.cache, javax.cache.configuration, javax.cache.spi");
        String classFile = BundleUser.class.getName().replace('.', '/') + ".class";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest);
                InputStream in = BundleUser.class.getResourceAsStream("/" + classFile)) {
            jar.putNextEntry(new JarEntry(classFile));
            in.transferTo(jar);
        }
        return new ByteArrayInputStream(bytes.toByteArray());
    }
}
