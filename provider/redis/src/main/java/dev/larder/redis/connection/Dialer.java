package dev.larder.redis.connection;

import dev.larder.RedisSettings.Credentials;
import dev.larder.internal.concurrent.Background;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Causes;
import dev.larder.internal.support.Log;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.configuration.Factory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Makes the links of one URI, logged in to servers that Larder can use. It never waits: name look-ups and users'
 * factories run on a worker. Its futures fail with a {@link StoreException} among the causes.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Dialer {
    private static final int OLDEST_VERSION = 7;

    final RedisUri uri;
    final Duration timeout;

    private final Network network;
    private final @Nullable Factory<? extends SSLContext> sslContext;
    private final @Nullable Factory<Credentials> credentials;
    private final Watcher watcher;
    private final AtomicBoolean trackingRefused = new AtomicBoolean();
    private final AtomicBoolean renewalFailing = new AtomicBoolean();

    Dialer(RedisUri uri, Servers.Identity settings, Network network, Watcher watcher) {
        this.uri = uri;
        this.timeout = settings.timeout();
        this.sslContext = settings.sslContext();
        this.credentials = settings.credentials();
        this.network = network;
        this.watcher = watcher;
    }

    /** A link to a primary, or to any member of a cluster. */
    CompletableFuture<Link> dial(Address address) {
        return onWorker(address, () -> open(address, resolve(address), login(), false));
    }

    /** A Sentinel is given the servers' credentials only if it asks for some, and the URI has none for it. */
    CompletableFuture<Link> dialSentinel(Address address) {
        return onWorker(address, () -> {
            List<InetSocketAddress> remotes = resolve(address);
            CompletableFuture<Link> first = open(address, remotes, uri.sentinelCredentials(), true);
            return first.exceptionallyComposeAsync(
                    failure -> {
                        boolean asks = uri.sentinelCredentials() == null && Failures.isWrongLogin(failure);
                        Credentials shared = asks ? login() : null;
                        if (shared == null) {
                            return first;
                        }
                        List<Credentials> logins = List.of(shared, new Credentials(null, shared.password()));
                        return Futures.inTurn(
                                logins, each -> open(address, remotes, each, true), Failures::isWrongLogin);
                    },
                    Background::execute);
        });
    }

    /**
     * A second link to the same server, which pushes the changes of the keys that are read through it. {@code NOLOOP}
     * is left off: with it, the server would not report an eviction that the link's own command causes.
     */
    CompletableFuture<Link> dialTracked(Link plain) {
        Address address = plain.address;
        Request track = Request.of(CommandType.CLIENT, "TRACKING", "ON");
        return onWorker(
                address,
                () -> open(address, List.of(plain.remote()), login(), false)
                        .thenCompose(link -> link.checked(track, reply -> noteTracking(address, reply))));
    }

    private void noteTracking(Address address, Reply reply) {
        if (reply.meansOutage()) {
            throw Failures.outOfService(address, reply.errorCode());
        }
        if (reply.isError() && trackingRefused.compareAndSet(false, true)) {
            Log.warn("Redis at " + address + " refuses CLIENT TRACKING, so it cannot tell local caches of changes."
                    + " Allow the user +client|tracking, or set local-cache.poll-interval.");
        }
    }

    boolean isTrackingRefused() {
        return trackingRefused.get();
    }

    private static CompletableFuture<Link> onWorker(Address address, Supplier<CompletableFuture<Link>> dialling) {
        return CompletableFuture.supplyAsync(dialling, Background::execute)
                .thenCompose(link -> link)
                .exceptionallyCompose(
                        failure -> CompletableFuture.failedFuture(Failures.unreachable(address, failure)));
    }

    private static List<InetSocketAddress> resolve(Address address) {
        try {
            return Arrays.stream(InetAddress.getAllByName(address.host()))
                    .map(host -> new InetSocketAddress(host, address.port()))
                    .toList();
        } catch (UnknownHostException e) {
            throw Failures.unreachable(address, e);
        }
    }

    private CompletableFuture<Link> open(
            Address address, List<InetSocketAddress> remotes, @Nullable Credentials login, boolean sentinel) {
        return Futures.inTurn(
                remotes,
                remote -> Futures.inTurn(
                        namesToVerify(address),
                        name -> CompletableFuture.supplyAsync(() -> wire(address, remote, name), Background::execute)
                                .thenCompose(wire -> logIn(address, wire, login, sentinel)),
                        failure -> Causes.find(failure, CertificateException.class) != null),
                failure -> Causes.find(failure, SocketException.class) != null);
    }

    /** A server that a seed has named by its IP address may show a certificate for that address or for a seed. */
    private List<String> namesToVerify(Address address) {
        boolean redirected = address.isNumeric() && !uri.seeds().contains(address);
        return Stream.concat(redirected ? uri.seeds().stream() : Stream.empty(), Stream.of(address))
                .map(Address::host)
                .distinct()
                .toList();
    }

    private Wire wire(Address address, InetSocketAddress remote, String name) {
        try {
            SSLEngine tls = null;
            if (uri.tls()) {
                tls = Tls.engine(
                        sslContext == null ? Tls.ofSystemProperties() : create(sslContext), name, address.port());
            }
            return new Wire(remote, tls, timeout);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw Failures.misconfigured(
                    address,
                    "there is no SSLContext (" + e.getClass().getName() + "). Check "
                            + (sslContext == null ? "the javax.net.ssl properties." : "its factory."));
        }
    }

    private CompletableFuture<Link> logIn(Address address, Wire wire, @Nullable Credentials login, boolean sentinel) {
        return network.open(wire, login, sentinel ? 0 : uri.database(), uri.clientName())
                .thenApply(connection -> Link.over(connection, address, wire, login, watcher))
                .thenCompose(link -> link.checked(Request.of(CommandType.HELLO), hello -> greet(link, hello, sentinel)))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        wire.silence.isDone() ? Failures.silent(address, timeout) : wire.explain(failure)));
    }

    private static void greet(Link link, Reply hello, boolean sentinel) {
        String mode = hello.orThrow().field("mode");
        if (mode.equals("sentinel") != sentinel) {
            throw Failures.misconfigured(
                    link.address,
                    sentinel
                            ? "it is no Sentinel. Name the Sentinels in redis.uri, or write redis://."
                            : "it is a Sentinel. Write redis-sentinel://host:port#primaryName.");
        }
        String version = hello.field("version");
        if (!sentinel
                && version.matches("\\d{1,4}\\.[\\d.]{1,20}")
                && Integer.parseInt(version.substring(0, version.indexOf('.'))) < OLDEST_VERSION) {
            throw Failures.tooOld(link.address, version);
        }
        link.greeted(mode.equals("cluster"));
        if (link.isReplicaAlone(hello)) {
            throw Failures.replica(link.address);
        }
    }

    boolean rotatesCredentials() {
        return credentials != null;
    }

    /** Logs the links in again whose credentials are no longer the current ones. It runs the user's factory. */
    void renewLogins(List<Link> links) {
        try {
            Credentials current = Objects.requireNonNull(login());
            for (Link link : links) {
                if (!link.isLoggedInWith(current)) {
                    String refusal = "Redis at " + link.address + " refused them";
                    link.logInAgain(current).thenAccept(accepted -> noteRenewal(accepted, refusal));
                }
            }
        } catch (StoreException e) {
            noteRenewal(false, "their factory failed");
        }
    }

    private void noteRenewal(boolean succeeded, String otherwise) {
        if (!renewalFailing.getAndSet(!succeeded) && !succeeded) {
            Log.warn("Larder could not renew its credentials, because " + otherwise + ". Open connections keep the"
                    + " old ones, and it will try again.");
        }
    }

    /** The factory may depend on a service that is itself down for a while. */
    private @Nullable Credentials login() {
        try {
            return credentials == null ? uri.credentials() : create(credentials);
        } catch (RuntimeException e) {
            throw StoreException.unavailable(
                    "cannot log in to Redis at " + Address.join(uri.seeds()) + ": the factory of its credentials threw "
                            + e.getClass().getName() + ". Check that factory.",
                    null);
        }
    }

    private static <T> T create(Factory<T> factory) {
        Thread worker = Thread.currentThread();
        ClassLoader before = worker.getContextClassLoader();
        worker.setContextClassLoader(factory.getClass().getClassLoader());
        try {
            return Objects.requireNonNull(factory.create());
        } finally {
            worker.setContextClassLoader(before);
        }
    }
}
