package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.model.Price;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.RedisSettings;
import dev.larder.redis.testing.Nodes;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The recipes that the manual quotes. */
class RecipesTest extends OnOwnServer {
    @Test
    void jsonOnRedis() {
        String uri = redis.uri();
        // snippet: json
        RedisSettings settings = RedisSettings.of(uri).withJsonValues().withAllowedPackages(List.of("com.shop.model"));
        var configuration = new LarderConfiguration<String, Price>().setRedis(settings);
        // end snippet
        LarderCache<String, Price> prices = nodes.open(configuration.setRedis(settings.withTimeout(Nodes.PATIENT)));

        prices.put("tea", new Price(350));

        assertThat(prices.get("tea")).isEqualTo(new Price(350));
        assertThat(redis.call("GET", named(":stea")).toString()).contains("\"cents\":350");
    }

    @Test
    void rollingDeploy() {
        LarderCache<String, String> old = nodes.open(settingsOf("41"));
        LarderCache<String, String> current = nodes.open(settingsOf("42"));

        old.put("tea", "old shape");
        current.put("tea", "new shape");

        assertThat(old.get("tea")).isEqualTo("old shape");
        assertThat(current.get("tea")).isEqualTo("new shape");
    }

    private RedisSettings settingsOf(String release) {
        String uri = redis.uri();
        // snippet: rolling-deploy
        RedisSettings settings = RedisSettings.of(uri).withKeyPrefix("shop-" + release);
        // end snippet
        return settings.withTimeout(Nodes.PATIENT);
    }
}
