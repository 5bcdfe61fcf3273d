package dev.larder.redis.connection;

import io.netty.util.NetUtil;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A server's host, which is a name or an IP address without brackets, and its port. */
record Address(String host, int port) {
    /** Reads {@code host:port} as a server writes it. Null if it is not that; with no host, it means this one. */
    @Nullable
    Address resolve(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        if (colon < 0 || !hostAndPort.substring(colon + 1).matches("\\d{1,5}")) {
            return null;
        }
        return new Address(
                colon == 0 ? host : hostAndPort.substring(0, colon),
                Integer.parseInt(hostAndPort.substring(colon + 1)));
    }

    boolean isNumeric() {
        return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }

    static String join(List<Address> addresses) {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
