package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.shop.model.Price;
import com.shop.model.Product;
import dev.larder.LarderConfiguration;
import dev.larder.redis.testing.Nodes;
import io.lettuce.core.RedisClient;
import org.junit.jupiter.api.Test;

/** The build runs this with the newest Lettuce and Jackson, and again with the oldest Lettuce and no Jackson. */
class LibrariesTest extends OnOwnServer {
    @Test
    void runsOnTheLettuceThatTheBuildNames() {
        node().put("a", 1);

        assertThat(node().get("a")).isEqualTo(1);
        assertThat(RedisClient.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString())
                .contains(System.getProperty("lettuce.expected", "lettuce"));
    }

    @Test
    void jsonIsStoredOrElseJacksonIsAskedFor() {
        LarderConfiguration<String, Product> configuration = Nodes.<String, Product>eternal(
                        Nodes.withLocalCache(redis.uri()).withJsonValues())
                .setTypes(String.class, Product.class);
        if (Boolean.getBoolean("jackson.absent")) {
            assertThatThrownBy(() -> nodes.open(configuration)).hasMessageContaining("jackson-databind");
            return;
        }
        Product product = new Product("tea", new Price(3));
        nodes.open(configuration).put("a", product);

        assertThat(nodes.open(configuration).get("a")).isEqualTo(product);
        assertThat(redis.call("GET", named(":sa")).toString()).contains("\"name\":\"tea\"");
    }
}
