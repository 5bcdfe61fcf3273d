package dev.larder.redis.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.RedisSettings.Credentials;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisUriTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://my_redis:6380                      | my_redis:6380
            redis://my_redis                           | my_redis:6379
            ' REDISS://Cache.example/ '                | Cache.example:6379
            redis://u:p@a_1:1,b_2:2,c                  | a_1:1,b_2:2,c:6379
            redis://[::1]:1,[fe80::1]                  | [::1]:1,[fe80::1]:6379
            'redis://a:1, b:2'                         | a:1,b:2
            redis-sentinel://p@my_one,my_two:5/1#main  | my_one:26379,my_two:5
            """)
    void findsTheHosts(String uri, String seeds) {
        assertThat(Address.join(RedisUri.parse(uri).seeds())).isEqualTo(seeds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            secret           |       | secret
            :secret          |       | secret
            alice:a:b        | alice | a:b
            alice:a@b+c      | alice | a@b+c
            al%3Ace:%3F%23%25 | al:ce | ?#%
            """)
    void findsTheLogin(String login, String user, String password) {
        assertThat(RedisUri.parse("redis://" + login + "@my_redis").credentials())
                .isEqualTo(new Credentials(user, password));
    }

    @Test
    void findsTheRest() {
        assertThat(RedisUri.parse(
                        "rediss-sentinel://a/2?sentinelPassword=p%26&sentinelUsername=u&clientName=c#my%20main"))
                .isEqualTo(new RedisUri(
                        true, List.of(new Address("a", 26_379)), "my main", 2, "c", null, new Credentials("u", "p&")));
        assertThat(RedisUri.parse("redis-sentinel://a?sentinelMasterId=main&database=3"))
                .matches(uri -> "main".equals(uri.primaryName()) && uri.database() == 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis-sentinel://s3cret?x@host#main",
                "redis-sentinel://alice:12?s3cret@host#main",
                "redis-sentinel://s3cret#x@host#main",
                "redis-sentinel://s3cret#x@host",
                "redis-sentinel://s3cret/1@host#main",
                "redis-sentinel://s3cret@host",
                "redis://a@s3cret?b@host",
                "redis://:s3cret%@host",
                "redis://alice:s3cret",
                "redis://s3cret@host:65536",
                "redis://s3cret@host/x",
                "redis://s3cret@",
                "http://s3cret@host",
                "s3cret@host:6379"
            })
    void malformedOneIsRefusedUnquoted(String uri) {
        assertThatThrownBy(() -> RedisUri.parse(uri))
                .hasMessageContaining("malformed redis.uri")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void verificationCannotBeSwitchedOff() {
        assertThatThrownBy(() -> RedisUri.parse("rediss://host?verifyPeer=NONE"))
                .hasMessageContaining("always verifies");
    }
}
