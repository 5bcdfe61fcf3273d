package dev.larder;

/**
 * Turns the keys and values of a cache on Redis into bytes and back; see {@link RedisSettings#withCodec}. Many threads
 * call it at once.
 */
public interface Codec {
    /**
     * Encodes a key or a value. Equal keys must give equal bytes. The cache refuses a key that is no longer equal after
     * encoding and decoding.
     *
     * @param object the key or value
     * @return its bytes
     */
    byte[] encode(Object object);

    /**
     * Decodes bytes from the server, which are not to be trusted. If it throws, reads treat the entry as a miss.
     *
     * @param bytes what {@link #encode} gave, on any node
     * @return a new key or value
     */
    Object decode(byte[] bytes);
}
