package dev.larder.benchmarks.frameworks;

import jakarta.persistence.Cacheable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

/** Spring's cached result and Hibernate's entity. It is mutable, so a by-value cache has to copy it. */
@Entity
@Cacheable
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
public class Customer implements Serializable {
    /** How many are cached. A power of two, and under the 1,802 entries that cache2k keeps by default. */
    static final int COUNT = 1024;

    private static final long serialVersionUID = 1L;

    @Id
    long id;

    String name;
    String email;
    BigDecimal balance;
    Instant joined;
    int orders;

    protected Customer() {
        this(0);
    }

    Customer(long id) {
        this.id = id;
        name = "Customer " + id;
        email = "customer" + id + "@example.com";
        balance = BigDecimal.valueOf(id * 137, 2);
        joined = Instant.ofEpochSecond(1_700_000_000 + id);
        orders = (int) id % 20;
    }

    static long idAt(int step) {
        return step & (COUNT - 1);
    }
}
