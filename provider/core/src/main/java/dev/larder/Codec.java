package dev.larder;

/** Turns the keys and values of a shared cache into bytes and back. Many threads call it at once. */
public interface Codec {
    /**
     * Encodes a key or a value. Equal keys must give equal bytes.
     *
     * @param object the key or value
     * @return its bytes
     */
    byte[] encode(Object object);

    /**
     * Decodes bytes from the server, which are not to be trusted.
     *
     * @param bytes what {@link #encode} gave, on any node
     * @return a new key or value
     */
    Object decode(byte[] bytes);
}
