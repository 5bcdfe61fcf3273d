package dev.larder.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Just enough of Redis's protocol to run one command on a connection of its own. */
final class Protocol {
    private Protocol() {}

    static @Nullable Object call(int port, Object... words) throws IOException {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (Object word : words) {
            request.append('$')
                    .append(word.toString().length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
            return readReply(new DataInputStream(new BufferedInputStream(socket.getInputStream())));
        }
    }

    private static @Nullable Object readReply(DataInputStream input) throws IOException {
        int type = input.readByte();
        StringBuilder text = new StringBuilder();
        for (int next = input.readByte(); next != '\n'; next = input.readByte()) {
            text.append((char) next);
        }
        String line = text.toString().strip();
        if (type == ':') {
            return Long.parseLong(line);
        } else if (type != '$' && type != '*') {
            return line;
        }
        int length = Integer.parseInt(line);
        if (length < 0) {
            return null;
        } else if (type == '$') {
            return new String(input.readNBytes(length + 2), 0, length, ISO_8859_1);
        }
        List<@Nullable Object> items = new ArrayList<>();
        while (items.size() < length) {
            items.add(readReply(input));
        }
        return items;
    }
}
