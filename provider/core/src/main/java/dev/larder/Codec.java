package dev.larder;

/** Turns the keys and values of a shared cache into bytes and back. Many threads call it at once. */
public interface Codec {
    /**
     * Encodes a key or a value. Equal keys must give equal bytes, and a key that {@link #decode} does not give
     * back equal is refused.
     *
     * @param object the key or value
     * @return its bytes
     */
    byte[] encode(Object object);

    /**
     * Decodes bytes from the server, which are not to be trusted. If it throws, reads take the entry for a miss.
     *
     * @param bytes what {@link #encode} gave, on any node
     * @return a new key or value
     */
    Object decode(byte[] bytes);
}
