package dev.larder.redis.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate with its key, which serves a test's servers and its client alike. */
public final class Certificates {
    public static final String PASSWORD = "changeit";

    /** A PKCS 12 file, good as a key store and as a trust store. */
    public final Path store;

    private final KeyStore keys;
    private final Path certificate;
    private final Path key;

    /** Makes one for a name such as {@code ip:127.0.0.1} or {@code dns:localhost}. */
    public Certificates(Path parent, String subjectName) throws Exception {
        Path directory = Files.createTempDirectory(parent, "tls");
        store = directory.resolve("store.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(
                List.of("-J-XX:TieredStopAtLevel=1 -genkeypair -alias test -keyalg EC -dname CN=test".split(" ")));
        command.addAll(List.of("-ext", "san=" + subjectName, "-keystore", store.toString(), "-storepass", PASSWORD));
        new ProcessBuilder(command).start().waitFor();
        keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        certificate = pem(directory, "CERTIFICATE", keys.getCertificate("test").getEncoded());
        key = pem(
                directory,
                "PRIVATE KEY",
                keys.getKey("test", PASSWORD.toCharArray()).getEncoded());
    }

    private static Path pem(Path directory, String kind, byte[] bytes) throws IOException {
        String body = Base64.getMimeEncoder().encodeToString(bytes);
        return Files.writeString(
                directory.resolve(kind.replace(' ', '-')),
                "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n");
    }

    /** The lines that make a server speak TLS on this port, and ask its clients for a certificate. */
    public List<String> settings(int port) {
        return List.of(
                "tls-port " + port,
                "tls-cert-file " + certificate,
                "tls-key-file " + key,
                "tls-ca-cert-file " + certificate,
                "tls-cluster yes",
                "tls-replication yes");
    }

    /** Trusts this certificate alone. */
    public SSLContext context(boolean showsIt) throws GeneralSecurityException {
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(showsIt ? own.getKeyManagers() : null, trusted.getTrustManagers(), null);
        return context;
    }
}
